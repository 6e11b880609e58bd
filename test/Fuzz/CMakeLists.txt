summa_executable(summa-fuzz
  Arrays.cpp
  Chips.cpp
  Main.cpp
  Programs.cpp
  Trees.cpp
  LINK SummaTestPrograms)
if(SUMMA_BUILD_IMPORTERS)
  target_sources(summa-fuzz PRIVATE Models.cpp)
endif()
if(SUMMA_FUZZ)
  set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS SUMMA_FUZZ)
  target_link_options(summa-fuzz PRIVATE -fsanitize=fuzzer)
endif()
add_dependencies(check-summa summa-fuzz)
