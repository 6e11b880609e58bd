//===- Checks.h - Holding a caller to the calling convention ----*- C++ -*-===//
//
// The checks are generated, so that a compiled function needs no library.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_CHECKS_H
#define SUMMA_CODEGEN_CHECKS_H

#include "CodeGen/Ir.h"
#include "Execution/Tensor.h"
#include "summa/Runtime/Abi.h"

namespace summa::codegen {

/// Fills in the context's error record. `subject` points to a name, or is null.
void recordError(Ir &ir, Value context, Value subject, StringRef message,
                 ArrayRef<Int> values);
/// Leaves the current function with `status`, unless that is SUMMA_OK.
void returnIfFailed(Ir &ir, Int status);

/// Each check leaves the current function with a status if it fails.
class CallChecker {
public:
  /// Checks the context.
  CallChecker(Ir &ir, Value context, int64_t inputs, int64_t outputs);

  /// Checks a DLTensor; inputs come first, in order. `shape` has -1 for any
  /// extent. Unless `hasData` holds, only its type and shape are looked at.
  void checkTensor(Value tensor, StringRef name, ElementType element,
                   ArrayRef<Int> shape, Bool hasData);
  /// Checks that the workspace has `bytes`, and returns its address.
  Value checkWorkspace(Int bytes);
  /// After all tensors and the workspace.
  void checkOverlaps();
  void require(Bool condition, SummaStatus status, StringRef message,
               ArrayRef<Int> values = {});

private:
  Ir &ir;
  Value context;
  int64_t inputs, outputs;
  /// The name and the address range of the workspace, then of each tensor.
  Value spans;
  int64_t checked = 0;
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_CHECKS_H
