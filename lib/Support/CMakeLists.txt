summa_library(SummaSupport
  Constraint.cpp
  Nesting.cpp
  Offsets.cpp
  Shapes.cpp
  Tool.cpp)
