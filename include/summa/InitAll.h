//===- InitAll.h - Registration of dialects and passes ----------*- C++ -*-===//

#ifndef SUMMA_INITALL_H
#define SUMMA_INITALL_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace summa {

/// Adds summa, snpu and the upstream dialects that their programs use: func,
/// arith, math and tensor.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes Summa's passes known to pipeline parsers and to the command line.
void registerPasses();

} // namespace summa

#endif // SUMMA_INITALL_H
