//===- NpyHeader.cpp - The dictionary that opens a .npy file --------------===//

#include "TensorIO/NpyHeader.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SwapByteOrder.h"

using namespace llvm;
using namespace summa;

namespace {

struct Dtype {
  ElementType type;
  StringLiteral code;
};

/// NumPy has no bf16. It stores that of ml_dtypes as two opaque bytes.
constexpr Dtype kDtypes[] = {
    {ElementType::I1, "b1"},  {ElementType::I8, "i1"},
    {ElementType::U8, "u1"},  {ElementType::I16, "i2"},
    {ElementType::I32, "i4"}, {ElementType::I64, "i8"},
    {ElementType::F16, "f2"}, {ElementType::BF16, "V2"},
    {ElementType::F32, "f4"}, {ElementType::F64, "f8"}};

constexpr char kNativeOrder = sys::IsLittleEndianHost ? '<' : '>';

const Dtype &dtypeOf(ElementType type) {
  return *find_if(kDtypes, [&](const Dtype &d) { return d.type == type; });
}

std::string escape(StringRef text) {
  std::string escaped;
  raw_string_ostream stream(escaped);
  printEscapedString(text.take_front(40), stream);
  return escaped;
}

/// NumPy's name for a dtype that Summa does not read, such as uint8 for "u1".
std::string describeDtype(StringRef code) {
  static constexpr std::pair<StringLiteral, StringLiteral> numeric[] = {
      {"i", "int"}, {"u", "uint"}, {"f", "float"}, {"c", "complex"}};
  uint8_t bytes = 0;
  for (auto [kind, name] : numeric)
    if (code.starts_with(kind) && to_integer(code.drop_front(), bytes, 10))
      return (name + Twine(bytes * 8)).str();
  if (code.starts_with("O"))
    return "object";
  if (code.starts_with("U") || code.starts_with("S"))
    return "string";
  return "'" + escape(code) + "'";
}

Error unsupportedDtype(StringRef name) {
  return makeError("found {0} data, but only float16, float32, float64, int8, "
                   "uint8, int16, int32, int64, bool and V2 (for bf16) can be "
                   "read",
                   name);
}

class Parser {
public:
  explicit Parser(StringRef text) : rest(text) {}

  Expected<NpyHeader> parse() {
    if (!consume("{"))
      return expected("'{'");
    while (!consume("}")) {
      if (Error error = parseEntry())
        return error;
      if (!consume(",") && !rest.starts_with("}"))
        return expected("',' or '}'");
    }
    if (!rest.trim().empty())
      return expected("its end");
    for (const StringRef key : {"descr", "fortran_order", "shape"})
      if (!keys.contains(key))
        return makeError("malformed .npy header: it lacks '{0}'", key);
    return header;
  }

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  Error expected(StringRef what) const {
    return makeError("malformed .npy header: expected {0} at \"{1}\"", what,
                     escape(rest.trim()));
  }

  std::optional<StringRef> parseString() {
    for (const StringRef quote : {"'", "\""}) {
      if (!consume(quote) || !rest.contains(quote))
        continue;
      StringRef text;
      std::tie(text, rest) = rest.split(quote);
      return text;
    }
    return std::nullopt;
  }

  Error parseEntry() {
    const std::optional<StringRef> key = parseString();
    if (!key || !consume(":"))
      return expected("a quoted key and ':'");
    if (!keys.insert(*key).second)
      return makeError("malformed .npy header: '{0}' is given twice", *key);
    if (*key == "descr")
      return parseDtype();
    if (*key == "shape")
      return parseShape();
    if (*key != "fortran_order")
      return makeError("malformed .npy header: unknown key '{0}'",
                       escape(*key));
    header.fortranOrder = consume("True");
    if (!header.fortranOrder && !consume("False"))
      return expected("True or False");
    return Error::success();
  }

  Error parseDtype() {
    if (consume("["))
      return unsupportedDtype("structured");
    std::optional<StringRef> code = parseString();
    if (!code || code->empty())
      return expected("a dtype");
    const char order = code->front();
    if (StringRef("<>|=").contains(order))
      code = code->drop_front();
    header.swapped = (order == '<' || order == '>') && order != kNativeOrder;
    const auto *dtype =
        find_if(kDtypes, [&](const Dtype &d) { return d.code == *code; });
    if (dtype == std::end(kDtypes))
      return unsupportedDtype(describeDtype(*code));
    header.type = dtype->type;
    return Error::success();
  }

  Error parseShape() {
    if (!consume("("))
      return expected("a tuple of extents");
    while (!consume(")")) {
      int64_t extent = 0;
      if (rest.starts_with("-") || rest.consumeInteger(10, extent))
        return expected("an extent from 0 to 2^63 - 1");
      rest.consume_front("L"); // As Python 2 wrote them.
      header.shape.push_back(extent);
      if (!consume(",") && !rest.starts_with(")"))
        return expected("',' or ')'");
    }
    if (header.shape.size() > kMaxRank)
      return makeError("the array has rank {0}, but the limit is rank {1}",
                       header.shape.size(), kMaxRank);
    return Error::success();
  }

  StringRef rest;
  StringSet<> keys;
  NpyHeader header;
};

} // namespace

Expected<NpyHeader> NpyHeader::parse(StringRef text) {
  return Parser(text).parse();
}

std::string summa::printNpyHeader(const Tensor &tensor) {
  const bool hasOrder = byteWidth(tensor.type()) > 1;
  std::string text;
  raw_string_ostream stream(text);
  stream << "{'descr': '" << (hasOrder ? kNativeOrder : '|')
         << dtypeOf(tensor.type()).code
         << "', 'fortran_order': False, 'shape': (";
  interleaveComma(tensor.shape(), stream);
  stream << (tensor.rank() == 1 ? "," : "") << "), }";
  return text;
}
