# The fuzzer of programs uses these too.
summa_library(SummaTestPrograms
  BoundedBuilder.cpp
  Builder.cpp
  Data.cpp
  Harness.cpp
  RandomGraphs.cpp
  RandomOps.cpp
  RandomQuantized.cpp
  LINK GTest::gtest SummaConformance SummaDriver SummaToSnpu)

summa_executable(summa-execution-tests
  Allocations.cpp
  ArithmeticTest.cpp
  Backends.cpp
  BoundTest.cpp
  CasesTest.cpp
  ChecksTest.cpp
  FittingOpsTest.cpp
  FittingTest.cpp
  FusionTest.cpp
  GradientTest.cpp
  GraphCasesTest.cpp
  IntegerLanesTest.cpp
  LargePoolsTest.cpp
  LinalgBackend.cpp
  LinalgTest.cpp
  Main.cpp
  MemoryTest.cpp
  MutationTest.cpp
  QuantizedTest.cpp
  RandomBlocksTest.cpp
  RandomChips.cpp
  RandomTest.cpp
  RoundingTest.cpp
  SmallAxesTest.cpp
  SnpuTest.cpp
  StreamsTest.cpp
  TranscendentalsTest.cpp
  LINK SummaTestPrograms SummaToLinalg)
set_source_files_properties(LinalgBackend.cpp PROPERTIES COMPILE_DEFINITIONS
  SUMMA_RUNNER_UTILS="${LLVM_LIBRARY_DIR}/libmlir_c_runner_utils.so")
add_test(NAME execution COMMAND summa-execution-tests --gtest_brief=1)
