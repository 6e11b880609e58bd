//===- Error.h - Errors with formatted messages -----------------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_ERROR_H
#define SUMMA_SUPPORT_ERROR_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace summa {

/// `format` is that of llvm::formatv.
template <typename... Ts>
llvm::Error makeError(const char *format, Ts &&...values) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Ts>(values)...).str());
}

/// Such as "'a', 'b'", or "none".
template <typename Names>
std::string quoteEach(Names &&names) {
  std::string text;
  for (const llvm::StringRef name : names)
    text += (text.empty() ? "'" : ", '") + name.str() + "'";
  return text.empty() ? "none" : text;
}

/// Puts "context: " before the message of `error`, if it is a failure.
inline llvm::Error withContext(const llvm::Twine &context, llvm::Error error) {
  if (!error)
    return llvm::Error::success();
  return makeError("{0}: {1}", context.str(), llvm::toString(std::move(error)));
}

template <typename T>
llvm::Expected<T> withContext(const llvm::Twine &context,
                              llvm::Expected<T> value) {
  if (value)
    return value;
  return withContext(context, value.takeError());
}

} // namespace summa

#endif // SUMMA_SUPPORT_ERROR_H
