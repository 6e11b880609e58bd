summa_tablegen(SnpuOps.td
  SnpuDialect.h.inc -gen-dialect-decls
  SnpuDialect.cpp.inc -gen-dialect-defs
  SnpuEnums.h.inc -gen-enum-decls
  SnpuEnums.cpp.inc -gen-enum-defs
  SnpuOps.h.inc -gen-op-decls
  SnpuOps.cpp.inc -gen-op-defs)
