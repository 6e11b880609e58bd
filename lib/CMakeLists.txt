add_subdirectory(Runtime)
add_subdirectory(Execution)
add_subdirectory(TensorIO)
