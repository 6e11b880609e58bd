//===- HalfFloatTest.cpp - f16 and bf16 conversions against APFloat -------===//

#include "Execution/HalfFloat.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

using namespace summa;
using llvm::APFloat;

/// Every value of the type, the ties between them, and the doubles beside
/// those, where rounding twice would go wrong.
static void checkAll(const llvm::fltSemantics &semantics,
                     float (*decode)(uint16_t),
                     uint16_t (*encode)(long double)) {
  for (unsigned bits = 0; bits <= UINT16_MAX; ++bits) {
    const APFloat value(semantics, llvm::APInt(16, bits));
    if (value.isNaN()) {
      ASSERT_TRUE(std::isnan(decode(encode(decode(bits))))) << bits;
      continue;
    }
    ASSERT_EQ(decode(bits), value.convertToFloat()) << bits;
    ASSERT_EQ(encode(decode(bits)), bits);
    if (value.isInfinity() || value.isZero())
      continue;
    const double here = decode(bits);
    const double half = (here - decode(bits - 1)) / 2;
    for (const double tie : {here - half, here + half})
      for (const double near :
           {std::nextafter(tie, 0.0), tie, std::nextafter(tie, 2 * tie)}) {
        APFloat rounded(near);
        bool inexact = false;
        rounded.convert(semantics, APFloat::rmNearestTiesToEven, &inexact);
        ASSERT_EQ(encode(near), rounded.bitcastToAPInt().getZExtValue())
            << near;
      }
  }
}

TEST(HalfFloat, F16) { checkAll(APFloat::IEEEhalf(), decodeF16, encodeF16); }

TEST(HalfFloat, BF16) { checkAll(APFloat::BFloat(), decodeBF16, encodeBF16); }

TEST(HalfFloat, ValuesBeyondF32) {
  EXPECT_EQ(decodeF16(encodeF16(-1e300)), -INFINITY);
  EXPECT_EQ(decodeBF16(encodeBF16(1e300)), INFINITY);
  EXPECT_EQ(encodeF16(1e-300), 0);
  EXPECT_EQ(encodeBF16(-1e-300), 0x8000);
}
