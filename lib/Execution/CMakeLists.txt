summa_library(SummaExecution
  Signature.cpp
  Tensor.cpp
  LINK SummaRuntime)
