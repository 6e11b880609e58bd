//===- MachineCode.cpp - From vector code to an object file ---------------===//

#include "Target/CPU/MachineCode.h"

#include "Execution/Error.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace mlir;

namespace summa::cpu {
namespace {

/// The code arrives vectorised and unrolled, so it needs only to be put into
/// registers and tidied. No pass here introduces a call to the C library.
constexpr StringRef kPipeline =
    "function(lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-"
    "fixpoint>,"
    "loop-mssa(loop-rotate,licm),early-cse,adce,simplifycfg)";

LogicalResult lowerToLLVMDialect(ModuleOp module) {
  MLIRContext *context = module.getContext();
  context->loadDialect<cf::ControlFlowDialect>();
  LLVMTypeConverter converter(context);
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  return applyFullConversion(
      module, target, std::move(patterns),
      {.foldingMode = DialectConversionFoldingMode::Never});
}

llvm::Error optimise(llvm::Module &module, llvm::TargetMachine &compiler) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&compiler);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, kPipeline))
    return error;
  passes.run(module, modules);
  return llvm::Error::success();
}

llvm::Expected<SmallVector<char, 0>> emit(llvm::Module &module,
                                          llvm::TargetMachine &compiler,
                                          llvm::CodeGenFileType kind) {
  SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (compiler.addPassesToEmitFile(passes, stream, nullptr, kind))
    return makeError("LLVM cannot emit code for {0}",
                     compiler.getTargetTriple().str());
  passes.run(module);
  return bytes;
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileToObject(ModuleOp module, llvm::TargetMachine &compiler,
                llvm::raw_ostream *assembly) {
  registerBuiltinDialectTranslation(*module.getContext());
  registerLLVMDialectTranslation(*module.getContext());
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<llvm::Module> code;
  if (succeeded(lowerToLLVMDialect(module)))
    code = translateModuleToLLVMIR(module, context, "summa");
  if (!code)
    return makeError("the generated code could not be lowered to LLVM");

  code->setDataLayout(compiler.createDataLayout());
  code->setTargetTriple(compiler.getTargetTriple());
  for (llvm::Function &function : *code) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    function.addFnAttr("no-builtins");
    // A strip of accumulators is larger than a thread's guard page.
    function.addFnAttr("probe-stack", "inline-asm");
  }
  if (llvm::Error error = optimise(*code, compiler))
    return error;

  SmallVector<char, 0> bytes;
  if (assembly) {
    if (llvm::Error error = emit(*llvm::CloneModule(*code), compiler,
                                 llvm::CodeGenFileType::AssemblyFile)
                                .moveInto(bytes))
      return error;
    *assembly << bytes;
  }
  if (llvm::Error error =
          emit(*code, compiler, llvm::CodeGenFileType::ObjectFile)
              .moveInto(bytes))
    return error;
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(
      std::move(bytes), /*RequiresNullTerminator=*/false);
}

} // namespace summa::cpu
