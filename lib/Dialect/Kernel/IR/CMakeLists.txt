summa_tablegen(KernelOps.td
  KernelDialect.h.inc -gen-dialect-decls
  KernelDialect.cpp.inc -gen-dialect-defs
  KernelEnums.h.inc -gen-enum-decls
  KernelEnums.cpp.inc -gen-enum-defs
  KernelOps.h.inc -gen-op-decls
  KernelOps.cpp.inc -gen-op-defs)

summa_library(SummaKernelDialect KernelOps.cpp)
