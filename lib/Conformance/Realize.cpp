//===- Realize.cpp - Fitting a case to a chip and running it --------------===//

#include "Conformance/Realize.h"

#include "Conformance/Bound.h"
#include "Conformance/Fit.h"
#include "Driver/Program.h"
#include "Driver/Targets.h"
#include "Support/Error.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>

using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace summa::conformance {
namespace {

using Tensors = std::vector<Tensor>;

/// Keeps each file of a kit to 64 MiB.
constexpr int64_t mostElements = int64_t{1} << 23;

Expected<Tensors> interpret(func::FuncOp function, ArrayRef<Tensor> inputs) {
  std::unique_ptr<Executable> executable =
      llvm::cantFail(findTarget("reference")).compile(function, {});
  if (!executable)
    return makeError("the interpreter cannot run it");
  Expected<std::unique_ptr<Call>> call = executable->prepare(inputs, nullptr);
  if (!call)
    return call.takeError();
  if (Error error = (*call)->run())
    return error;
  return (*call)->outputs().vec();
}

Shape runTimeShape(const Port &port) {
  return llvm::map_to_vector<4>(port.shape, [](int64_t extent) {
    return ShapedType::isDynamic(extent) ? kDynamicExtent : extent;
  });
}

double largestFinite(const Tensor &tensor) {
  double largest = 0;
  for (int64_t i = 0, count = tensor.elementCount(); i < count; ++i)
    if (double value = tensor.getFloat(i); std::isfinite(value))
      largest = std::max(largest, std::fabs(value));
  return largest;
}

Error requireClose(const Tensor &found, const Tensor &expected,
                   Tolerance tolerance) {
  Comparison comparison = compare(found, expected, tolerance);
  if (comparison.mismatches > 0)
    return makeError("the fitted program is wrong: {0}", comparison.worst);
  return Error::success();
}

class Realizer {
public:
  Realizer(const Case &original, const npu::Description &chip, Program &source,
           Program &fitted)
      : original(original), chip(chip), source(source), fitted(fitted) {}

  Expected<Realized> run() && {
    for (const Port &port : source.signature().inputs)
      if (countElements(runTimeShape(port)).value_or(INT64_MAX) > mostElements)
        return refuse(llvm::formatv("expected at most {0} elements in a case, "
                                    "found {1}",
                                    mostElements, port.typeString()));
    result.rewritten = !check(fitted.function(), chip).empty();
    if (result.rewritten) {
      Errors refusals = fit(fitted.function(), {chip, {}, kMaxLength});
      if (!refusals.empty())
        return refuse(refusals.front());
      if (Errors faults = check(fitted.function(), chip); !faults.empty())
        return llvm::createStringError(faults.front());
    }
    result.source = llvm::to_string(source.function()) + "\n";
    result.program = llvm::to_string(fitted.function()) + "\n";
    fitted.function().getBody().walk([&](Operation *op) {
      result.ops.insert(op->getName().getStringRef().str());
    });
    if (Error error = makeInputs().moveInto(result.inputs))
      return error;
    if (Error error = original.accuracy == Accuracy::Fails ? confirmFailure()
                                                           : computeExpected())
      return error;
    return std::move(result);
  }

private:
  Realized refuse(std::string reason) {
    Realized refused;
    refused.refusal = std::move(reason);
    return refused;
  }

  Expected<Tensors> makeInputs() const {
    Tensors inputs;
    for (auto [port, argument] :
         llvm::zip_equal(source.signature().inputs, original.arguments)) {
      Expected<Tensor> input = Tensor::allocate(port.type, runTimeShape(port));
      if (!input)
        return input.takeError();
      argument.fill(*input);
      inputs.push_back(*input);
    }
    return inputs;
  }

  Error confirmFailure() {
    Expected<Tensors> results = interpret(fitted.function(), result.inputs);
    if (results)
      return makeError("the fitted program lost a check");
    llvm::consumeError(results.takeError());
    return Error::success();
  }

  /// The source's results on |x|: the S of the bound.
  Expected<Tensors> computeMagnitudes() const {
    Expected<Tensors> inputs = makeInputs();
    if (!inputs)
      return inputs;
    for (const Tensor &input : *inputs)
      if (isFloat(input.type()))
        for (int64_t i = 0, count = input.elementCount(); i < count; ++i)
          input.setFloat(i, std::fabs(input.getFloat(i)));
    return interpret(source.function(), *inputs);
  }

  Tolerance toleranceOf(Type element, const Tensor &magnitudes) const {
    auto type = dyn_cast<FloatType>(element);
    if (!type || original.accuracy == Accuracy::Exact)
      return {};
    double ulp = std::ldexp(2.0, -static_cast<int>(type.getFPMantissaWidth()));
    double subnormalUlp =
        APFloat::getSmallest(type.getFloatSemantics()).convertToDouble();
    if (original.accuracy == Accuracy::Rounded)
      return {ulp, subnormalUlp};
    if (original.accuracy == Accuracy::Approximate)
      return {4 * ulp, 4 * subnormalUlp};
    double factor = exportedBoundFactor(fitted.function(), kMaxLength);
    if (factor == 0)
      return {};
    return {ulp, subnormalUlp + (factor * largestFinite(magnitudes))};
  }

  /// What is expected comes from the source, but for quantized results, whose
  /// bits depend on the chip's rounding.
  Error computeExpected() {
    Tensors found, magnitudes;
    if (Error error = interpret(source.function(), result.inputs)
                          .moveInto(result.expected))
      return error;
    if (Error error =
            interpret(fitted.function(), result.inputs).moveInto(found))
      return error;
    if (Error error = computeMagnitudes().moveInto(magnitudes))
      return error;
    for (auto [i, type] : llvm::enumerate(source.function().getResultTypes())) {
      Type element = getElementTypeOrSelf(type);
      result.tolerances.push_back(toleranceOf(element, magnitudes[i]));
      bool isQuantized = isa<quant::QuantizedType>(element);
      if (Error error = requireClose(found[i], result.expected[i],
                                     isQuantized ? Tolerance{0, 1}
                                                 : result.tolerances.back()))
        return error;
      if (isQuantized)
        result.expected[i] = found[i];
    }
    return Error::success();
  }

  const Case &original;
  const npu::Description &chip;
  Program &source, &fitted;
  Realized result;
};

} // namespace

Expected<Realized> realize(const Case &original, const npu::Description &chip) {
  std::unique_ptr<Program> source, fitted;
  for (std::unique_ptr<Program> *program : {&source, &fitted})
    if (Error error = Program::parse(llvm::MemoryBuffer::getMemBufferCopy(
                                         original.text(), original.name),
                                     /*entry=*/"", llvm::errs())
                          .moveInto(*program))
      return error;
  return withContext(original.name,
                     Realizer(original, chip, *source, *fitted).run());
}

} // namespace summa::conformance
