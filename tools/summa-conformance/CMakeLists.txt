summa_executable(summa-conformance summa-conformance.cpp LINK SummaConformance)
