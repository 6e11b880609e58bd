summa_tablegen(SummaOps.td
  SummaDialect.h.inc -gen-dialect-decls
  SummaDialect.cpp.inc -gen-dialect-defs
  SummaEnums.h.inc -gen-enum-decls
  SummaEnums.cpp.inc -gen-enum-defs
  SummaOps.h.inc -gen-op-decls
  SummaOps.cpp.inc -gen-op-defs)
