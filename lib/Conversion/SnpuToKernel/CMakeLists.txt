summa_library(SummaSnpuToKernel
  Fusion.cpp
  Graph.cpp
  GraphImport.cpp
  HostValues.cpp
  LaunchBuilder.cpp
  SnpuToKernel.cpp
  LINK SnpuDialect SummaExecution SummaKernelDialect)
