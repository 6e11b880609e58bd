summa_executable(summa-dialect-tests DialectApiTest.cpp LINK GTest::gtest_main SummaInitAll)
add_test(NAME dialects COMMAND summa-dialect-tests --gtest_brief=1)
