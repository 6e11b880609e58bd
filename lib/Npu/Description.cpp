//===- Description.cpp - The JSON form of a chip's limits -----------------===//

#include "summa/Npu/Description.h"

#include "Support/Error.h"
#include "Support/StrictJson.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace summa::npu {
namespace {

constexpr int64_t formatVersion = 1;
constexpr int64_t maxAlign = 65536;
constexpr StringRef keys[] = {"version",     "name",          "accumulators",
                              "max_rank",    "max_extent",    "max_reduced",
                              "axes_per_op", "reduce_along",  "align",
                              "segments",    "static_shapes", "rounding"};
constexpr StringRef floatTypes[] = {"f16", "bf16", "f32", "f64"};
constexpr StringRef integerTypes[] = {"i8", "i16", "i32", "i64"};
/// In the order of ReduceAlong.
constexpr StringRef directions[] = {"any", "last", "not_last"};
/// Indexed by Description::doubleRounding.
constexpr StringRef roundings[] = {"single", "double"};

Error inKey(StringRef key, Error error) {
  return withContext("key " + showJson(key), std::move(error));
}

Error unexpected(const Twine &expectation, const json::Value &value) {
  return makeError("expected {0}, found {1}", expectation.str(),
                   showJson(value));
}

/// In name order, so that the same error is reported every time.
std::map<StringRef, const json::Value *> sorted(const json::Object &object) {
  std::map<StringRef, const json::Value *> members;
  for (const auto &[key, value] : object)
    members[key] = &value;
  return members;
}

Error readInteger(const json::Value &value, int64_t least,
                  std::optional<int64_t> &result) {
  std::optional<int64_t> number = value.getAsInteger();
  if (!number || *number < least)
    return unexpected("an integer from " + Twine(least) + " to 2^63 - 1",
                      value);
  result = number;
  return Error::success();
}

Error readBoolean(const json::Value &value, bool &result) {
  if (!value.getAsBoolean())
    return unexpected("true or false", value);
  result = *value.getAsBoolean();
  return Error::success();
}

/// Gives the position of `value` among `choices`.
template <typename T>
Error readChoice(const json::Value &value, ArrayRef<StringRef> choices,
                 T &result) {
  const StringRef *choice = find(choices, value.getAsString());
  if (choice == choices.end())
    return unexpected("one of \"" + join(choices, "\", \"") + "\"", value);
  result = static_cast<T>(choice - choices.begin());
  return Error::success();
}

Error readName(const json::Value &value, std::string &result) {
  StringRef name = value.getAsString().value_or("");
  if (name.empty() || any_of(name, [](uint8_t c) { return c < ' '; }))
    return unexpected("one line of text", value);
  result = name;
  return Error::success();
}

/// The types that hold every value of `input`; none if it is no type.
SmallVector<StringRef> accumulatorsFor(StringRef input) {
  if (input == "f16" || input == "bf16")
    return {input, "f32", "f64"};
  ArrayRef<StringRef> family =
      is_contained(floatTypes, input) ? floatTypes : integerTypes;
  return {find(family, input), family.end()};
}

Error readAccumulators(const json::Value &value,
                       std::map<std::string, std::string> &result) {
  const json::Object *object = value.getAsObject();
  if (!object || object->empty())
    return unexpected("an object that gives at least one type its accumulator",
                      value);
  for (auto [input, accumulator] : sorted(*object)) {
    SmallVector<StringRef> choices = accumulatorsFor(input);
    if (choices.empty())
      return unexpected(
          "input types among " + join(ArrayRef(floatTypes), ", ") + ", " +
              join(ArrayRef(integerTypes), ", ") + " (i8 serves u8 too)",
          input);
    size_t choice = 0;
    if (Error error = readChoice(*accumulator, choices, choice))
      return inKey(input, std::move(error));
    result[input.str()] = choices[choice];
  }
  return Error::success();
}

Error readKey(StringRef key, const json::Value &value, Description &chip) {
  if (key == "version")
    return Error::success();
  if (key == "name")
    return readName(value, chip.name);
  if (key == "accumulators")
    return readAccumulators(value, chip.accumulators.emplace());
  if (key == "max_rank")
    return readInteger(value, 1, chip.maxRank);
  // Under a limit of 1, no op could add two numbers.
  if (key == "max_extent")
    return readInteger(value, 2, chip.maxExtent);
  if (key == "max_reduced")
    return readInteger(value, 2, chip.maxReduced);
  if (key == "axes_per_op")
    return readInteger(value, 1, chip.axesPerOp);
  if (key == "reduce_along")
    return readChoice(value, directions, chip.reduceAlong);
  if (key == "align") {
    chip.align = value.getAsInteger().value_or(0);
    if (chip.align < 1 || chip.align > maxAlign)
      return unexpected("an integer from 1 to " + Twine(maxAlign), value);
    return Error::success();
  }
  if (key == "segments")
    return readBoolean(value, chip.segments);
  if (key == "static_shapes")
    return readBoolean(value, chip.staticShapes);
  if (key == "rounding")
    return readChoice(value, roundings, chip.doubleRounding);
  return makeError("unknown key; expected one of {0}",
                   join(ArrayRef(keys), ", "));
}

/// Refuses limits that together leave the chip no reduction at all.
Error checkConsistency(const Description &chip) {
  if (chip.maxExtent && chip.align > *chip.maxExtent)
    return inKey("align",
                 makeError("expected at most max_extent, {0}, found {1}",
                           *chip.maxExtent, chip.align));
  if (chip.reduceAlong == ReduceAlong::Last && chip.maxReduced &&
      chip.align > *chip.maxReduced)
    return inKey("align", makeError("expected at most max_reduced, {0}, since "
                                    "reduce_along is \"last\", found {1}",
                                    *chip.maxReduced, chip.align));
  if (chip.reduceAlong == ReduceAlong::NotLast && chip.maxRank == 1)
    return inKey("max_rank",
                 makeError("expected at least 2, since reduce_along "
                           "is \"not_last\", found 1"));
  return Error::success();
}

Expected<Description> read(MemoryBufferRef source) {
  Expected<json::Value> root = parseStrictJson(source.getBuffer());
  if (!root)
    return root.takeError();
  const json::Object *object = root->getAsObject();
  if (!object)
    return unexpected("a JSON object", *root);
  // The version comes first, since it says what the other keys are.
  const json::Value *version = object->get("version");
  if (version && version->getAsInteger() > formatVersion)
    return inKey("version", makeError("expected {0}, found {1}; reading it "
                                      "takes a newer Summa",
                                      formatVersion, *version));
  if (version && version->getAsInteger() != formatVersion)
    return inKey("version", unexpected(Twine(formatVersion), *version));

  Description chip;
  chip.name = json::fixUTF8(sys::path::stem(source.getBufferIdentifier()));
  for (auto [key, value] : sorted(*object))
    if (Error error = readKey(key, *value, chip))
      return inKey(key, std::move(error));
  if (Error error = checkConsistency(chip))
    return error;
  return chip;
}

} // namespace

Expected<Description> parseDescription(MemoryBufferRef source) {
  return withContext(source.getBufferIdentifier(), read(source));
}

std::string printDescription(const Description &description) {
  std::string text;
  raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/2);
  auto limit = [&](StringRef key, std::optional<int64_t> value) {
    if (value)
      out.attribute(key, *value);
  };
  out.object([&] {
    out.attribute("version", formatVersion);
    if (!description.name.empty())
      out.attribute("name", description.name);
    if (description.accumulators)
      out.attributeObject("accumulators", [&] {
        for (const auto &[input, accumulator] : *description.accumulators)
          out.attribute(input, accumulator);
      });
    limit("max_rank", description.maxRank);
    limit("max_extent", description.maxExtent);
    limit("max_reduced", description.maxReduced);
    limit("axes_per_op", description.axesPerOp);
    out.attribute("reduce_along",
                  directions[static_cast<int>(description.reduceAlong)]);
    out.attribute("align", description.align);
    out.attribute("segments", description.segments);
    out.attribute("static_shapes", description.staticShapes);
    out.attribute("rounding", roundings[description.doubleRounding]);
  });
  return text + "\n";
}

} // namespace summa::npu
