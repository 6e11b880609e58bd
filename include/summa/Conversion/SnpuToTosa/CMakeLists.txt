summa_tablegen(SnpuToTosa.td SnpuToTosa.h.inc -gen-pass-decls)
