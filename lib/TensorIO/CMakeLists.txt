summa_library(SummaTensorIO
  Npy.cpp
  NpyHeader.cpp
  Npz.cpp
  OutputFiles.cpp
  LINK SummaExecution ${SUMMA_LIBZIP_LIBRARY})
target_include_directories(SummaTensorIO SYSTEM PRIVATE ${SUMMA_LIBZIP_INCLUDE_DIR})
