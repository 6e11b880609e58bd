summa_library(SummaExecution
  Compare.cpp
  MemoryLimit.cpp
  Placement.cpp
  PortJson.cpp
  Print.cpp
  Signature.cpp
  Strides.cpp
  Tensor.cpp
  LINK SummaRuntime)
