summa_library(SummaPartition
  Admission.cpp
  Levels.cpp
  Outline.cpp
  Partition.cpp
  Report.cpp
  ValueNames.cpp
  LINK SnpuCheck SnpuLegalize SummaInterpreter SummaSnpuToKernel SummaToSnpu)
