summa_library(SummaToSnpu
  Reductions.cpp
  Sequences.cpp
  SnpuBuilder.cpp
  SummaToSnpu.cpp
  LINK SnpuDialect SummaDialect)
