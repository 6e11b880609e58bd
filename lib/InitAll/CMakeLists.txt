summa_library(SummaInitAll InitAll.cpp LINK SnpuCheck SummaSnpuToKernel SummaToSnpu)
