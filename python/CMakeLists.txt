# The extension module of the Python package. pip builds it, either as part of Summa or, with this
# folder as the source, against an installed Summa.

cmake_minimum_required(VERSION 3.25)
project(SummaPython LANGUAGES C CXX)

if(NOT TARGET Summa::Compiler)
  find_package(Summa ${SKBUILD_PROJECT_VERSION} EXACT REQUIRED COMPONENTS Compiler)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind REQUIRED CONFIG)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS
  core/Arrays.cpp
  core/Function.cpp
  core/Module.cpp
  core/Threads.cpp)
target_compile_features(_core PRIVATE cxx_std_20)
target_compile_definitions(_core PRIVATE SUMMA_VERSION="${SKBUILD_PROJECT_VERSION}")
# Debian's python3-numpy links its older headers into Python's include folder.
target_include_directories(_core SYSTEM BEFORE PRIVATE ${Python_NumPy_INCLUDE_DIRS})
target_link_libraries(_core PRIVATE Summa::Compiler Python::NumPy)
# Debian keeps libMLIR where the loader does not look.
set_target_properties(_core PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR}
                                       INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core LIBRARY DESTINATION summa COMPONENT python)
