find_package(GTest REQUIRED)
add_subdirectory(Execution)
add_subdirectory(Unit)
if(SUMMA_CUDA)
  add_subdirectory(Gpu)
endif()
# The tests build it against an installation. This puts it into compile_commands.json.
add_subdirectory(../examples/out_of_tree out_of_tree EXCLUDE_FROM_ALL)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(SUMMA_LIT NAMES lit lit-22 HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME lit COMMAND ${SUMMA_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})

# Builds every tool, then runs the lit suite.
add_custom_target(check-summa COMMAND ${SUMMA_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
                  USES_TERMINAL)
get_directory_property(tools DIRECTORY ${PROJECT_SOURCE_DIR}/tools SUBDIRECTORIES)
foreach(tool IN LISTS tools)
  get_directory_property(targets DIRECTORY ${tool} BUILDSYSTEM_TARGETS)
  if(targets)
    add_dependencies(check-summa ${targets})
  endif()
endforeach()
# The tests of the GPU bundle and of the manual run parts of the execution suite.
add_dependencies(check-summa summa-execution-tests)
add_subdirectory(CAPI)
add_subdirectory(Fuzz)
