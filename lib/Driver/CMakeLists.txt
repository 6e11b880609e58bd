summa_library(SummaDriver
  Bindings.cpp
  Inline.cpp
  Program.cpp
  Run.cpp
  Targets.cpp
  LINK SummaInitAll SummaInterpreter SummaSupport SummaTensorIO)
