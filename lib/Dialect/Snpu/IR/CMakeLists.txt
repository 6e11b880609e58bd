summa_library(SnpuDialect
  Canonicalize.cpp
  ShapeInference.cpp
  SnpuDialect.cpp
  Verifiers.cpp
  LINK SummaSupport)
