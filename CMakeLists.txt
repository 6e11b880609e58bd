cmake_minimum_required(VERSION 3.25)
project(Summa VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A compiler for reductions, built on MLIR")

option(SUMMA_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(SUMMA_WERROR "Treat compiler warnings as errors" OFF)
option(SUMMA_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(SummaDependencies)
include(AddSumma)

add_subdirectory(include/summa)
add_subdirectory(lib)
add_subdirectory(tools)
if(SUMMA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
