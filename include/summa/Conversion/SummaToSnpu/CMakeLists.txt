summa_tablegen(SummaToSnpu.td SummaToSnpu.h.inc -gen-pass-decls)
