summa_library(SummaInitAll InitAll.cpp LINK SummaSnpuToKernel SummaToSnpu)
