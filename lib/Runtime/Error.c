//===- Error.c - The text of an error record ------------------------------===//

#include "summa/Runtime/Runtime.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
  char *buffer;
  size_t capacity;
  /// Counts what did not fit, too.
  size_t length;
} Text;

static void appendChar(Text *text, char c) {
  if (text->length + 1 < text->capacity)
    text->buffer[text->length] = c;
  ++text->length;
}

static void append(Text *text, const char *string) {
  for (; *string; ++string)
    appendChar(text, *string);
}

static void appendNumber(Text *text, int64_t number) {
  char digits[24];
  (void)snprintf(digits, sizeof digits, "%" PRId64, number);
  append(text, digits);
}

static void appendType(Text *text, int64_t packed) {
  static const char *const kinds[] = {"i",  "u",       "f",   "handle",
                                      "bf", "complex", "bool"};
  const int64_t code = packed & 0xff;
  const int64_t lanes = packed >> 16;
  if (code < (int64_t)(sizeof kinds / sizeof *kinds)) {
    append(text, kinds[code]);
  } else {
    append(text, "code ");
    appendNumber(text, code);
    append(text, ", bits ");
  }
  appendNumber(text, (packed >> 8) & 0xff);
  if (lanes != 1) {
    append(text, " in lanes of ");
    appendNumber(text, lanes);
  }
}

/// Expands the placeholder at `at` and returns its length, or 0 if none starts
/// there.
static size_t appendPlaceholder(Text *text, const char *at,
                                const int64_t *values) {
  if (at[0] != '{')
    return 0;
  const bool isType = at[1] == 't';
  const char *digit = at + (isType ? 2 : 1);
  if (*digit < '0' || *digit >= '0' + SUMMA_ERROR_VALUES || digit[1] != '}')
    return 0;
  (isType ? appendType : appendNumber)(text, values[*digit - '0']);
  return (size_t)(digit + 2 - at);
}

size_t summaFormatError(const SummaError *error, char *buffer,
                        size_t capacity) {
  Text text = {buffer, capacity, 0};
  if (error->subject) {
    append(&text, error->subject);
    append(&text, ": ");
  }
  for (const char *at = error->message; at && *at;) {
    const size_t used = appendPlaceholder(&text, at, error->values);
    if (used)
      at += used;
    else
      appendChar(&text, *at++);
  }
  if (capacity)
    buffer[text.length < capacity ? text.length : capacity - 1] = '\0';
  return text.length;
}
