summa_protobuf(SummaPaddleSchema Framework.proto)

summa_library(SummaPaddleImport
  Dataflow.cpp
  Elementwise.cpp
  Graph.cpp
  ImportPaddle.cpp
  Lod.cpp
  Parameters.cpp
  ReadPir.cpp
  ReadProgramDesc.cpp
  Reductions.cpp
  Shapes.cpp
  Translation.cpp
  Twins.cpp
  LINK SummaModel SummaPaddleSchema)
