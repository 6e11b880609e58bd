//===- ReferenceModel.h - Arm's TOSA reference model ------------*- C++ -*-===//

#ifndef SUMMA_TARGET_TOSA_REFERENCEMODEL_H
#define SUMMA_TARGET_TOSA_REFERENCEMODEL_H

#include "Target/Tosa/TosaFile.h"

namespace summa {

/// The path of the program, or an error that says how to install it.
llvm::Expected<std::string> findReferenceModel();

/// Runs the program at `model` on tensors for the inputs of `file.graph`, and
/// returns those for its outputs.
llvm::Expected<std::vector<Tensor>>
runReferenceModel(llvm::StringRef model, const TosaFile &file,
                  llvm::ArrayRef<Tensor> inputs);

} // namespace summa

#endif // SUMMA_TARGET_TOSA_REFERENCEMODEL_H
