set(schema ${CMAKE_CURRENT_BINARY_DIR}/Schema.h.inc)
add_custom_command(OUTPUT ${schema} DEPENDS Schema.fbs
  COMMAND ${SUMMA_FLATC} --cpp --scoped-enums --no-warnings --filename-suffix .h
          --filename-ext inc -o ${CMAKE_CURRENT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Schema.fbs
  VERBATIM)
add_custom_target(SummaTosaSchema DEPENDS ${schema})
add_dependencies(SummaGeneratedHeaders SummaTosaSchema)

summa_library(SummaTosaTarget
  Manifest.cpp
  ReferenceModel.cpp
  TosaFile.cpp
  TosaTarget.cpp
  Writer.cpp
  LINK SummaSnpuToTosa SummaTensorIO)
target_include_directories(SummaTosaTarget SYSTEM PRIVATE ${SUMMA_FLATBUFFERS_INCLUDE_DIR})
