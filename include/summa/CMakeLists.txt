add_subdirectory(Dialect/Snpu/IR)
