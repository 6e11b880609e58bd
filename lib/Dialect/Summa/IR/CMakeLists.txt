summa_library(SummaDialect
  Canonicalize.cpp
  Failures.cpp
  Folders.cpp
  Reduction.cpp
  ShapeInference.cpp
  SummaDialect.cpp
  Verifiers.cpp
  LINK SummaSupport)
