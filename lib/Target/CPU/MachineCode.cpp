//===- MachineCode.cpp - From functions to machine code -------------------===//

#include "Target/CPU/MachineCode.h"

#include "Support/Error.h"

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
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <mutex>

using namespace mlir;

namespace summa::cpu {
namespace {

/// The code arrives vectorised and unrolled, so it needs only to be put into
/// registers and tidied. No pass here introduces a call to the C library.
constexpr StringRef kPipeline =
    "function(lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-"
    "fixpoint>,"
    "loop-mssa(loop-rotate,licm),early-cse,adce,simplifycfg)";

/// For what a processor's own changes leave behind.
constexpr StringRef kTidyingPipeline = "function(early-cse,adce)";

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

llvm::Error optimise(llvm::Module &module, llvm::TargetMachine &compiler,
                     StringRef pipeline) {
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
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
    return error;

  passes.run(module, modules);
  return llvm::Error::success();
}

llvm::Expected<std::string> emitFile(llvm::Module &module,
                                     llvm::TargetMachine &compiler,
                                     llvm::CodeGenFileType kind) {
  SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (compiler.addPassesToEmitFile(passes, stream, nullptr, kind))
    return makeError("LLVM cannot emit code for {0}",
                     compiler.getTargetTriple().str());
  passes.run(module);
  return stream.str().str();
}

void initializeTargets() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
}

} // namespace

llvm::Expected<CodeModule> CodeModule::create(const Processor &processor) {
  initializeTargets();
  const llvm::Triple triple(processor.triple);
  std::string cause;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, cause);
  if (!target)
    return makeError("LLVM cannot emit code for {0}: {1}", triple.str(), cause);
  llvm::TargetOptions options;
  // Only where the emitter asks: a program's own ops round one by one.
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
  return CodeModule(
      processor,
      std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
          triple, processor.cpu, processor.features, options, llvm::Reloc::PIC_,
          llvm::CodeModel::Small, llvm::CodeGenOptLevel::Less)));
}

CodeModule::CodeModule(Processor processor,
                       std::unique_ptr<llvm::TargetMachine> compiler)
    : processor(std::move(processor)), compiler(std::move(compiler)),
      context(std::make_unique<llvm::LLVMContext>()),
      code(std::make_unique<llvm::Module>("summa", *context)) {
  context->setDiscardValueNames(true);
  code->setDataLayout(this->compiler->createDataLayout());
  code->setTargetTriple(this->compiler->getTargetTriple());
  code->setPICLevel(llvm::PICLevel::BigPIC);
}

CodeModule::CodeModule(CodeModule &&) noexcept = default;
CodeModule::~CodeModule() = default;

FailureOr<FunctionFacts>
CodeModule::addFunction(func::FuncOp function, const codegen::EntryNames &names,
                        raw_ostream *trace, const FusionOptions &fusion) {
  FailureOr<KernelProgram> program =
      lowerToKernels(function, trace, fusion, processor.legalize);
  if (failed(program))
    return failure();
  OwningOpRef<ModuleOp> vectorCode;
  if (processor.generate) {
    if (llvm::Error error = processor.generate(program->function, names, trace)
                                .moveInto(vectorCode))
      return emitError(function.getLoc()) << llvm::toString(std::move(error));
  } else {
    if (trace)
      codegen::printSchedules(program->function, processor.machine, *trace);
    vectorCode =
        codegen::emitProgram(program->function, processor.machine, names);
  }
  printLevel(trace, "vector", *vectorCode);
  if (llvm::Error error = addCode(*vectorCode))
    return emitError(function.getLoc()) << llvm::toString(std::move(error));
  return std::move(program->facts);
}

llvm::Error CodeModule::addCode(ModuleOp vectorCode) {
  registerBuiltinDialectTranslation(*vectorCode.getContext());
  registerLLVMDialectTranslation(*vectorCode.getContext());
  // The translation takes the alignment of loads and stores from this.
  vectorCode->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(vectorCode.getContext(), code->getDataLayoutStr()));
  std::unique_ptr<llvm::Module> added;
  if (succeeded(lowerToLLVMDialect(vectorCode)))
    added = translateModuleToLLVMIR(vectorCode, *context, "summa");
  if (!added)
    return makeError("the generated code could not be lowered to LLVM");

  added->setTargetTriple(code->getTargetTriple());
  for (llvm::Function &function : *added) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    function.addFnAttr("no-builtins");
    // A strip of accumulators is larger than a thread's guard page.
    function.addFnAttr("probe-stack", "inline-asm");
    function.addFnAttr("target-cpu", processor.cpu);
    function.addFnAttr("target-features", processor.features);
  }
  if (llvm::Linker::linkModules(*code, std::move(added)))
    return makeError("the generated code could not be linked");
  return llvm::Error::success();
}

llvm::Expected<std::string> CodeModule::emit(CodeFormat format,
                                             raw_ostream *trace) {
  if (llvm::Error error = optimise(*code, *compiler, kPipeline))
    return error;
  if (processor.complete) {
    if (llvm::Error error = processor.complete(*code))
      return error;
    if (llvm::Error error = optimise(*code, *compiler, kTidyingPipeline))
      return error;
  }

  if (!processor.morePasses.empty())
    if (llvm::Error error = optimise(*code, *compiler, processor.morePasses))
      return error;
  if (processor.llvmIr)
    llvm::raw_string_ostream(*processor.llvmIr) << *code;

  using enum llvm::CodeGenFileType;
  std::string text;
  if (trace) {
    if (llvm::Error error =
            emitFile(*llvm::CloneModule(*code), *compiler, AssemblyFile)
                .moveInto(text))
      return error;
    printLevel(trace, "assembly");
    *trace << std::exchange(text, "");
  }
  if (format != CodeFormat::LlvmIr)
    return emitFile(*code, *compiler,
                    format == CodeFormat::Object ? ObjectFile : AssemblyFile);
  llvm::raw_string_ostream(text) << *code;
  return text;
}

llvm::Error linkBitcode(llvm::Module &module, StringRef bitcode) {
  auto library =
      llvm::parseBitcodeFile({bitcode, "bitcode"}, module.getContext());
  if (!library)
    return library.takeError();
  const auto hide = [](llvm::Module &linked, const llvm::StringSet<> &added) {
    for (const StringRef name : added.keys())
      if (llvm::GlobalValue *value = linked.getNamedValue(name);
          value && !value->isDeclaration() && value->hasExternalLinkage())
        value->setLinkage(llvm::GlobalValue::InternalLinkage);
  };
  if (llvm::Linker::linkModules(module, std::move(*library),
                                llvm::Linker::LinkOnlyNeeded, hide))
    return makeError("the generated code could not be linked");
  return llvm::Error::success();
}

} // namespace summa::cpu
