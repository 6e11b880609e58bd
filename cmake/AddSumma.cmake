# Helpers that declare Summa's generated files, libraries and programs.

# TableGen reads its include path from the directory.
include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
                    ${PROJECT_SOURCE_DIR}/lib ${PROJECT_BINARY_DIR}/lib)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

add_compile_options(-Wall -Wextra -Wno-unused-parameter)
if(SUMMA_WERROR)
  add_compile_options(-Werror)
endif()
if(SUMMA_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SUMMA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Stands for every generated header, so no target lists the ones it includes.
add_custom_target(SummaGeneratedHeaders)

# summa_tablegen(<file.td> <output> <flags> [<output> <flags>]...)
# Runs mlir-tblgen once per output. <flags> is one space-separated string.
function(summa_tablegen source)
  set(LLVM_TARGET_DEFINITIONS ${source})
  set(TABLEGEN_OUTPUT)
  while(ARGN)
    list(POP_FRONT ARGN output flags)
    separate_arguments(flags)
    mlir_tablegen(${output} ${flags})
  endwhile()
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_target(${name} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(SummaGeneratedHeaders ${name})
endfunction()

# summa_embed(<file> <output>)
# Writes the bytes of a file, which may be generated, as a C string literal.
function(summa_embed file output)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
  cmake_path(ABSOLUTE_PATH file)
  add_custom_command(OUTPUT ${output} DEPENDS ${file} ${script}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${output} -P ${script} VERBATIM)
  string(MAKE_C_IDENTIFIER Embed_${output} name)
  add_custom_target(${name} DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${output})
  add_dependencies(SummaGeneratedHeaders ${name})
endfunction()

# summa_cross_compile(<file.c> <output> <flag>...)
# Compiles C that needs no C library, for the processor that the flags name.
function(summa_cross_compile source output)
  cmake_path(ABSOLUTE_PATH source)
  set(flags -O2 -Wall -Wextra $<$<BOOL:${SUMMA_WERROR}>:-Werror> -ffreestanding -nostdlibinc
            -fno-ident -fno-stack-protector -I${PROJECT_SOURCE_DIR}/include
            -I${PROJECT_SOURCE_DIR}/lib -idirafter${SUMMA_DLPACK_INCLUDE_DIR} ${ARGN})
  add_custom_command(OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d
    COMMAND ${SUMMA_CLANG} -c ${flags} -MD -MF ${output}.d ${source} -o ${output}
    COMMAND_EXPAND_LISTS VERBATIM)
  # Never built: it puts the source into compile_commands.json, for clang-tidy.
  string(MAKE_C_IDENTIFIER Lint_${output} name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE ${flags})
endfunction()

# summa_dialect(<Name>)
# Generates the dialect, the enums and the ops of <Name>Ops.td.
function(summa_dialect name)
  summa_tablegen(${name}Ops.td
    ${name}Dialect.h.inc -gen-dialect-decls
    ${name}Dialect.cpp.inc -gen-dialect-defs
    ${name}Enums.h.inc -gen-enum-decls
    ${name}Enums.cpp.inc -gen-enum-defs
    ${name}Ops.h.inc -gen-op-decls
    ${name}Ops.cpp.inc -gen-op-defs)
endfunction()

# One precompiled header of MLIR's core, shared by all targets.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/SummaPch.cpp CONTENT "")
add_library(SummaPch OBJECT ${PROJECT_BINARY_DIR}/SummaPch.cpp)
target_link_libraries(SummaPch PRIVATE Summa::MLIR)
target_precompile_headers(SummaPch PRIVATE
  <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/BuiltinOps.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/DialectConversion.h>)

function(_summa_use_mlir target)
  target_link_libraries(${target} PUBLIC Summa::MLIR)
  target_precompile_headers(${target} REUSE_FROM SummaPch)
  add_dependencies(${target} SummaGeneratedHeaders)
endfunction()

# summa_library(<name> <source>... [LINK <library>...])
function(summa_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  _summa_use_mlir(${name})
  set_property(GLOBAL APPEND PROPERTY SUMMA_LIBRARIES ${name})
endfunction()

# Defines Summa::Compiler: one archive of every library so far. Consumers then see none of
# their names, and need no order among them.
function(summa_compiler_library)
  get_property(parts GLOBAL PROPERTY SUMMA_LIBRARIES)
  add_library(SummaCompiler STATIC)
  add_library(Summa::Compiler ALIAS SummaCompiler)
  set_target_properties(SummaCompiler PROPERTIES EXPORT_NAME Compiler LINKER_LANGUAGE CXX)
  set(others)
  foreach(part IN LISTS parts)
    target_sources(SummaCompiler PRIVATE $<TARGET_OBJECTS:${part}>)
    get_target_property(linked ${part} LINK_LIBRARIES)
    list(APPEND others ${linked})
  endforeach()
  list(REMOVE_ITEM others ${parts} SummaRuntime Summa::MLIR)
  list(REMOVE_DUPLICATES others)
  target_link_libraries(SummaCompiler PRIVATE ${others} PUBLIC SummaRuntime Summa::MLIR)
  target_include_directories(SummaCompiler SYSTEM
    INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_compile_features(SummaCompiler INTERFACE cxx_std_17)
  add_dependencies(SummaCompiler SummaGeneratedHeaders ${parts})
endfunction()

# summa_executable(<name> <source>... [LINK <library>...])
function(summa_executable name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  # A precompiled header is valid only under the flags that built it.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  _summa_use_mlir(${name})
endfunction()

# summa_publish(<target>)
# Makes a program part of the package as Summa::<target>, or a library as Summa::<EXPORT_NAME>.
function(summa_publish name)
  get_target_property(type ${name} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(Summa::${name} ALIAS ${name})
  else()
    get_target_property(exported ${name} EXPORT_NAME)
    add_library(Summa::${exported} ALIAS ${name})
  endif()
  set_property(GLOBAL APPEND PROPERTY SUMMA_TOOLS ${name})
endfunction()

# summa_protobuf(<name> <File.proto>)
# Compiles a schema into a library, whose users include <File.pb.h>.
function(summa_protobuf name schema)
  cmake_path(GET schema STEM stem)
  # Outside the other include paths, so that it counts as a system header.
  set(folder ${PROJECT_BINARY_DIR}/protobuf)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${stem}.pb.cc ${folder}/${stem}.pb.h DEPENDS ${schema}
    COMMAND protobuf::protoc --cpp_out=${folder} -I${CMAKE_CURRENT_SOURCE_DIR} ${schema}
    VERBATIM)
  add_custom_target(${name}Header DEPENDS ${folder}/${stem}.pb.h)
  add_dependencies(SummaGeneratedHeaders ${name}Header)
  add_library(${name} STATIC ${folder}/${stem}.pb.cc)
  add_dependencies(${name} ${name}Header)
  target_compile_options(${name} PRIVATE -w)
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
  set_property(GLOBAL APPEND PROPERTY SUMMA_LIBRARIES ${name})
endfunction()
