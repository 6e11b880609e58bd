summa_executable(summa-run summa-run.cpp LINK SummaDriver)
