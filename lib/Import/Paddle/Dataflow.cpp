//===- Dataflow.cpp - Which write each read of a variable sees ------------===//

#include "Import/Paddle/Dataflow.h"

#include "Import/Model/Order.h"
#include "Support/Error.h"

using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace summa::paddle {
namespace {

class Tracer {
public:
  Tracer(Graph &graph, Builder builder) : graph(graph), builder(builder) {}

  Expected<Dataflow> trace();

private:
  size_t define(StringRef name, std::optional<size_t> writer);
  Error defineArguments();
  Expected<size_t> read(StringRef name);
  Error traceInputs(Op &op);
  Error traceResults();

  Graph &graph;
  Builder builder;
  Dataflow flow;
  /// By name: the value so far, and the first that any op writes.
  DenseMap<StringRef, size_t> current, firstWritten;
};

size_t Tracer::define(StringRef name, std::optional<size_t> writer) {
  Variable variable = graph.variables.lookup(name);
  if (!variable.type)
    variable.type = builder.getNoneType();
  flow.definitions.push_back({name, variable, writer});
  return flow.definitions.size() - 1;
}

Error Tracer::defineArguments() {
  for (const StringRef name : graph.feeds) {
    if (!graph.variables.contains(name))
      return makeError("the feed '{0}' is not declared", name);
    graph.variables[name].isWeight = false;
    if (!current.try_emplace(name, define(name, std::nullopt)).second)
      return makeError("the variable '{0}' is fed twice", name);
  }
  for (const auto &[name, variable] : graph.variables)
    if (variable.isWeight)
      current[name] = define(name, std::nullopt);
  return Error::success();
}

/// A variable that nothing writes is one more input.
Expected<size_t> Tracer::read(StringRef name) {
  if (!current.contains(name) && !firstWritten.contains(name)) {
    if (!graph.variables.contains(name))
      return makeError("'{0}', which is neither declared nor written", name);
    current[name] = define(name, std::nullopt);
  }
  const size_t definition =
      current.contains(name) ? current.at(name) : firstWritten.at(name);
  flow.definitions[definition].isRead = true;
  return definition;
}

Error Tracer::traceInputs(Op &op) {
  // What is no tensor, such as an array or a reader, starts out empty.
  llvm::erase_if(op.inputs, [&](const Operand &input) {
    const Type type = graph.variables.lookup(input.name).type;
    return !current.contains(input.name) &&
           (input.isOptional || isa_and_present<NoneType>(type));
  });
  for (Operand &input : op.inputs)
    if (Error error = read(input.name).moveInto(input.definition))
      return makeError("the op {0} reads {1}", op.type,
                       llvm::toString(std::move(error)));
  return Error::success();
}

Error Tracer::traceResults() {
  for (const Fetch &fetch : graph.fetches) {
    Expected<size_t> definition = read(fetch.variable);
    if (!definition)
      return makeError("the model fetches {0}",
                       llvm::toString(definition.takeError()));
    flow.results.push_back({fetch.name, *definition});
  }
  if (!graph.fetches.empty())
    return Error::success();
  // A backward pass starts from ones in the shape of the loss.
  std::vector<bool> isConsumed(flow.definitions.size());
  for (const Op &op : graph.ops)
    if (op.type != "fill_any_like")
      for (const Operand &input : op.inputs)
        isConsumed[input.definition] = true;
  for (auto [index, definition] : llvm::enumerate(flow.definitions))
    if (definition.writer && !isConsumed[index] &&
        current.at(definition.name) == index &&
        isa<TensorType>(definition.variable.type))
      flow.results.push_back({definition.name, index});
  return Error::success();
}

Expected<Dataflow> Tracer::trace() {
  if (Error error = defineArguments())
    return error;
  for (auto [index, op] : llvm::enumerate(graph.ops))
    for (Operand &output : op.outputs) {
      output.definition = define(output.name, index);
      firstWritten.try_emplace(output.name, output.definition);
    }

  std::vector<SmallVector<size_t>> predecessors(graph.ops.size());
  for (auto [op, writers] : llvm::zip_equal(graph.ops, predecessors)) {
    if (Error error = traceInputs(op))
      return error;
    for (const Operand &input : op.inputs)
      if (const auto writer = flow.definitions[input.definition].writer)
        writers.push_back(*writer);
    for (const Operand &output : op.outputs)
      current[output.name] = output.definition;
  }
  const auto describe = [&](size_t index) {
    const Op &op = graph.ops[index];
    return (op.type + " '" + op.outputs.front().name + "'").str();
  };
  if (Error error =
          sortTopologically(predecessors, describe).moveInto(flow.order))
    return error;
  if (Error error = traceResults())
    return error;
  return std::move(flow);
}

} // namespace

Expected<Dataflow> traceDataflow(Graph &graph, Builder builder) {
  return Tracer(graph, builder).trace();
}

} // namespace summa::paddle
