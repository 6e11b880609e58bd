add_library(SummaRuntime STATIC Error.c ThreadPool.c)
add_library(Summa::Runtime ALIAS SummaRuntime)
set_target_properties(SummaRuntime PROPERTIES EXPORT_NAME Runtime)
target_include_directories(SummaRuntime
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(SummaRuntime PRIVATE _GNU_SOURCE)
target_link_libraries(SummaRuntime PUBLIC Summa::dlpack PRIVATE Summa::pthreadpool pthread)
if(SUMMA_CUDA)
  target_sources(SummaRuntime PRIVATE Cuda.c CudaDriver.c)
  target_link_libraries(SummaRuntime PRIVATE ${CMAKE_DL_LIBS})
endif()
