summa_library(SummaDriver
  Bindings.cpp
  Compile.cpp
  FitToNpu.cpp
  Inline.cpp
  Program.cpp
  Run.cpp
  Targets.cpp
  LINK SummaCpuTarget SummaInitAll SummaInterpreter SummaSupport SummaTensorIO
       SummaTosaTarget)
