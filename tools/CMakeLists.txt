add_subdirectory(summa-bench)
add_subdirectory(summa-compile)
add_subdirectory(summa-opt)
add_subdirectory(summa-run)
