summa_executable(summa-dialect-tests DialectApiTest.cpp LINK GTest::gtest_main SummaInitAll)
add_test(NAME dialects COMMAND summa-dialect-tests --gtest_brief=1)

summa_executable(summa-tensor-tests
  CompareTest.cpp
  HalfFloatTest.cpp
  NpyTest.cpp
  PrintTest.cpp
  LINK GTest::gtest_main SummaTensorIO)
add_test(NAME tensors COMMAND summa-tensor-tests --gtest_brief=1)

summa_executable(summa-codegen-tests
  CallingConventionTest.cpp
  ScheduleTest.cpp
  LINK GTest::gtest_main SummaCpuTarget SummaInitAll)
add_test(NAME codegen COMMAND summa-codegen-tests --gtest_brief=1)
