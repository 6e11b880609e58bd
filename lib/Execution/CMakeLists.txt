summa_library(SummaExecution
  Compare.cpp
  Print.cpp
  Signature.cpp
  Strides.cpp
  Tensor.cpp
  LINK SummaRuntime)
