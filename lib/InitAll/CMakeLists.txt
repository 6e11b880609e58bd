summa_library(SummaInitAll InitAll.cpp LINK SummaToSnpu)
