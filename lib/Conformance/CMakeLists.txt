summa_library(SummaConformance
  Bound.cpp
  Cases.cpp
  EdgeCases.cpp
  Fit.cpp
  GraphCases.cpp
  Kit.cpp
  OpCases.cpp
  Realize.cpp
  LINK SnpuCheck SnpuLegalize SummaDriver SummaToSnpu)
