//===- DialectInterfaces.h - Shared by both dialects ------------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_DIALECTINTERFACES_H
#define SUMMA_SUPPORT_DIALECTINTERFACES_H

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Transforms/InliningUtils.h"

namespace summa {

/// For a dialect whose ops mean the same wherever they are.
struct AlwaysInline : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(mlir::Operation *, mlir::Region *, bool,
                       mlir::IRMapping &) const final {
    return true;
  }
};

/// Stamps bytecode with the dialect's version, and refuses any later one.
class VersionedBytecode : public mlir::BytecodeDialectInterface {
public:
  VersionedBytecode(mlir::Dialect *dialect, uint64_t current)
      : BytecodeDialectInterface(dialect), current(current) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const final {
    writer.writeVarInt(current);
  }

  std::unique_ptr<mlir::DialectVersion>
  readVersion(mlir::DialectBytecodeReader &reader) const final {
    uint64_t found = 0;
    if (mlir::failed(reader.readVarInt(found)))
      return nullptr;
    if (found <= current)
      return std::make_unique<mlir::DialectVersion>();
    reader.emitError() << "expected bytecode of the '"
                       << getDialect()->getNamespace()
                       << "' dialect at version " << current
                       << " or earlier, found version " << found
                       << "; reading it takes a newer Summa";
    return nullptr;
  }

private:
  uint64_t current;
};

} // namespace summa

#endif // SUMMA_SUPPORT_DIALECTINTERFACES_H
