add_subdirectory(Dialect/Snpu/IR)
add_subdirectory(Dialect/Summa/IR)
add_subdirectory(Conversion/SummaToSnpu)
