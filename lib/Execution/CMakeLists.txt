summa_library(SummaExecution
  Signature.cpp
  Strides.cpp
  Tensor.cpp
  LINK SummaRuntime)
