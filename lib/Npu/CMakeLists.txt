# Each file in Chips becomes one {name, text} entry of a table.
set(table "")
foreach(chip ethos-u55 ethos-u85 fp16-4d hexagon-v66 tosa)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Chips/${chip}.json)
  file(READ Chips/${chip}.json text)
  string(APPEND table "{\"${chip}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT Chips.inc CONTENT "@table@" @ONLY)

summa_library(SummaNpu
  Description.cpp
  Load.cpp
  LINK SummaSupport)
