summa_executable(summa-dialect-tests DialectApiTest.cpp LINK GTest::gtest_main SummaInitAll)
add_test(NAME dialects COMMAND summa-dialect-tests --gtest_brief=1)

summa_executable(summa-tensor-tests
  CompareTest.cpp
  HalfFloatTest.cpp
  MemoryLimitTest.cpp
  NpyTest.cpp
  PrintTest.cpp
  LINK GTest::gtest_main SummaTensorIO)
add_test(NAME tensors COMMAND summa-tensor-tests --gtest_brief=1)

summa_executable(summa-codegen-tests
  CallingConventionTest.cpp
  ScheduleTest.cpp
  LINK GTest::gtest_main SummaCpuTarget SummaInitAll)
add_test(NAME codegen COMMAND summa-codegen-tests --gtest_brief=1)

add_library(SummaHexagonRoutines STATIC ${PROJECT_SOURCE_DIR}/lib/Target/Hexagon/Routines.c)
summa_executable(summa-hexagon-tests HexagonRoutinesTest.cpp
  LINK GTest::gtest_main SummaHexagonRoutines)
add_test(NAME hexagon-routines COMMAND summa-hexagon-tests --gtest_brief=1)

foreach(processor x86_64 aarch64 hexagon)
  summa_cross_compile(Stray.c Stray-${processor}.o --target=${processor}-unknown-linux-musl -fPIC
                      $<$<STREQUAL:${processor},hexagon>:-mcpu=hexagonv66>)
  summa_embed(${CMAKE_CURRENT_BINARY_DIR}/Stray-${processor}.o Stray-${processor}.o.inc)
endforeach()
summa_executable(summa-library-tests
  GuardTest.cpp
  LibraryFileTest.cpp
  LINK GTest::gtest_main SummaEmulatedTarget)
target_include_directories(summa-library-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(LibraryFileTest.cpp PROPERTIES COMPILE_DEFINITIONS
  SUMMA_OLD_LIBRARIES="${PROJECT_SOURCE_DIR}/test/Tools/summa-compile/Inputs")
add_test(NAME libraries COMMAND summa-library-tests --gtest_brief=1)

if(SUMMA_BUILD_IMPORTERS)
  summa_executable(summa-export-tests OnnxExportTest.cpp LINK GTest::gtest_main SummaOnnxExport)
  add_test(NAME export COMMAND summa-export-tests --gtest_brief=1)
endif()

summa_executable(summa-compiler-tests CompilerTest.cpp LINK GTest::gtest_main SummaJit)
add_test(NAME compiler COMMAND summa-compiler-tests --gtest_brief=1)
