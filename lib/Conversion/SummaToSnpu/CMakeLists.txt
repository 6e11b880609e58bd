summa_library(SummaToSnpu
  Quantized.cpp
  Reductions.cpp
  Sequences.cpp
  SnpuBuilder.cpp
  SummaToSnpu.cpp
  LINK SnpuDialect SummaDialect)
