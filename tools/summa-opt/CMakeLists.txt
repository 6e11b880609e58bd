summa_executable(summa-opt summa-opt.cpp LINK SummaInitAll SummaTensorIO)
