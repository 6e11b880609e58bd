//===- Trees.cpp - Changing one value in JSON or in a protobuf message ----===//

#include "Fuzz.h"
#include "Support/StrictJson.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/ScopedPrinter.h"

#include <list>

namespace summa::test {

int64_t awkwardNumber(Random &random) {
  if (!random.oneIn(3))
    return random.between(-3, 20);
  const uint64_t power =
      uint64_t{1} << random.pick({5, 7, 8, 15, 16, 31, 32, 33, 48, 61, 62, 63});
  return static_cast<int64_t>((random.oneIn(4) ? -power : power) +
                              random.between(-1, 1));
}

namespace {

using Json = llvm::json::Value;

void collect(Json &value, std::vector<Json *> &all) {
  all.push_back(&value);
  if (llvm::json::Array *array = value.getAsArray())
    for (Json &item : *array)
      collect(item, all);
  if (llvm::json::Object *object = value.getAsObject())
    for (auto &member : *object)
      collect(member.second, all);
}

std::string mutateJson(Json root, Random &random) {
  std::vector<Json *> all;
  collect(root, all);
  Json &value = *random.pickFrom(all);
  if (!random.oneIn(8))
    llvm::erase_if(all, [&](Json *v) { return v->kind() != value.kind(); });
  llvm::json::Array *array = value.getAsArray();
  llvm::json::Object *object = value.getAsObject();
  if (value.getAsNumber() && random.oneIn(2))
    value = awkwardNumber(random);
  else if (array && !array->empty() && random.oneIn(2))
    array->erase(array->begin() + (random.bits() % array->size()));
  else if (array && !array->empty() && random.oneIn(2))
    array->push_back(random.pickFrom(*array));
  else if (object && !object->empty() && random.oneIn(2))
    object->erase(std::next(object->begin(), random.bits() % object->size()));
  else
    value = Json(*random.pickFrom(all));
  return llvm::to_string(root);
}

/// With no schema, whatever parses as a message is taken for one.
struct Field {
  enum Wire { Varint = 0, Fixed64 = 1, Counted = 2, Fixed32 = 5 };

  uint64_t tag = Counted, number = 0;
  std::string bytes;
  std::list<Field> fields;

  uint64_t wire() const { return tag & 7; }
};

bool takeVarint(StringRef &rest, uint64_t &number) {
  // LLVM shifts too far on a longer one.
  constexpr size_t kLongestVarint = 10;
  unsigned size = 0;
  const char *error = nullptr;
  number =
      llvm::decodeULEB128(rest.bytes_begin(), &size,
                          rest.take_front(kLongestVarint).bytes_end(), &error);
  rest = rest.substr(size);
  return !error;
}

std::list<Field> parseFields(StringRef rest, int levels) {
  std::list<Field> fields;
  while (levels > 0 && !rest.empty()) {
    Field &field = fields.emplace_back();
    if (!takeVarint(rest, field.tag) || field.tag < 8 || field.tag >= 256)
      return {};
    uint64_t size = field.wire() == Field::Fixed64   ? 8
                    : field.wire() == Field::Fixed32 ? 4
                                                     : 0;
    const bool isCounted = field.wire() == Field::Counted;
    if (size == 0 && ((!isCounted && field.wire() != Field::Varint) ||
                      !takeVarint(rest, isCounted ? size : field.number)))
      return {};
    if (size > rest.size())
      return {};
    if (isCounted)
      field.fields = parseFields(rest.take_front(size), levels - 1);
    if (field.fields.empty())
      field.bytes = rest.take_front(size);
    rest = rest.drop_front(size);
  }
  return fields;
}

std::string contentOf(const Field &message) {
  std::string bytes = message.bytes;
  llvm::raw_string_ostream stream(bytes);
  for (const Field &field : message.fields) {
    const std::string content = contentOf(field);
    llvm::encodeULEB128(field.tag, stream);
    if (field.wire() == Field::Varint)
      llvm::encodeULEB128(field.number, stream);
    else if (field.wire() == Field::Counted)
      llvm::encodeULEB128(content.size(), stream);
    stream << content;
  }
  return bytes;
}

struct Place {
  Field *parent;
  std::list<Field>::iterator field;
};

void collect(Field &message, std::vector<Place> &all) {
  for (auto it = message.fields.begin(); it != message.fields.end(); ++it) {
    all.push_back({&message, it});
    collect(*it, all);
  }
}

std::optional<std::string> mutateMessage(StringRef bytes, Random &random) {
  Field root;
  root.fields = parseFields(bytes, /*levels=*/24);
  std::vector<Place> all;
  collect(root, all);
  if (all.empty())
    return std::nullopt;
  const auto [parent, field] = random.pickFrom(all);
  // What has the same tags is likely to mean the same.
  llvm::erase_if(all, [&](const Place &other) {
    return other.field->tag != field->tag || other.parent->tag != parent->tag;
  });
  if (random.oneIn(6)) {
    parent->fields.erase(field);
  } else if (random.oneIn(5)) {
    parent->fields.insert(field, Field(*random.pickFrom(all).field));
  } else if (field->wire() == Field::Varint) {
    field->number = awkwardNumber(random);
  } else if (field->bytes.size() % 4 == 0 && !field->bytes.empty() &&
             random.oneIn(2)) {
    // An element of a tensor.
    const int64_t number = awkwardNumber(random);
    const size_t width = field->bytes.size() % 8 == 0 ? 8 : 4;
    std::memcpy(
        &field->bytes[random.bits() % (field->bytes.size() / width) * width],
        &number, width);
  } else {
    *field = Field(*random.pickFrom(all).field);
  }
  return contentOf(root);
}

} // namespace

std::optional<std::string> mutateTree(StringRef bytes, Random &random) {
  if (!bytes.starts_with("{"))
    return mutateMessage(bytes, random);
  auto json = llvm::expectedToOptional(parseStrictJson(bytes));
  return json ? std::optional(mutateJson(std::move(*json), random))
              : std::nullopt;
}

} // namespace summa::test
