add_subdirectory(Dialect/Snpu/IR)
add_subdirectory(Dialect/Summa/IR)
