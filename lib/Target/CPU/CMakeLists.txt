summa_library(SummaCpuTarget
  CpuTarget.cpp
  Host.cpp
  LoadedCode.cpp
  MachineCode.cpp
  LINK SummaCodeGen SummaExecution SummaRuntime SummaSnpuToKernel SummaToSnpu)
