add_subdirectory(summa-opt)
