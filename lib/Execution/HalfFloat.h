//===- HalfFloat.h - The bits of f16 and bf16 values ------------*- C++ -*-===//
//
// llvm::APFloat gives the same results, but is too slow to call per element.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_EXECUTION_HALFFLOAT_H
#define SUMMA_EXECUTION_HALFFLOAT_H

#include <bit>
#include <cmath>
#include <cstdint>

namespace summa {

/// The bits of `value` as an f32; of the two around an inexact value, the odd
/// one. Rounding that to a narrower type is the same as rounding `value`.
inline uint32_t roundToOddF32(long double value) {
  const auto nearest = static_cast<float>(value);
  const auto bits = std::bit_cast<uint32_t>(nearest);
  if ((bits & 1) != 0 || !std::isfinite(nearest) || nearest == value)
    return bits;
  return std::fabs(nearest) < std::fabs(value) ? bits + 1 : bits - 1;
}

/// Drops the low `count` bits, rounding to nearest even.
inline uint32_t roundOffBits(uint32_t bits, int count) {
  return (bits + (1U << (count - 1)) - 1 + ((bits >> count) & 1)) >> count;
}

inline float decodeBF16(uint16_t bits) {
  return std::bit_cast<float>(uint32_t{bits} << 16);
}

inline uint16_t encodeBF16(long double value) {
  const uint32_t bits = roundToOddF32(value);
  return std::isnan(value) ? (bits >> 16) | 0x40 : roundOffBits(bits, 16);
}

/// The difference between the exponent biases of f32 and f16, in f32's place.
inline constexpr uint32_t kF16Rebias = (127 - 15) << 23;

inline float decodeF16(uint16_t bits) {
  const uint32_t sign = (bits & 0x8000U) << 16;
  const uint32_t magnitude = bits & 0x7fffU;
  uint32_t wide = (magnitude << 13) + kF16Rebias;
  if (magnitude >= 0x7c00) // Infinite or NaN.
    wide |= 0x7f800000;
  else if (magnitude < 0x400) // Subnormal.
    wide = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return std::bit_cast<float>(sign | wide);
}

inline uint16_t encodeF16(long double value) {
  const uint32_t bits = roundToOddF32(value);
  const uint32_t sign = (bits >> 16) & 0x8000;
  const uint32_t wide = bits & 0x7fffffff;
  const auto magnitude = std::bit_cast<float>(wide);
  if (std::isnan(magnitude))
    return sign | 0x7e00;
  if (magnitude >= 0x1p16F)
    return sign | 0x7c00;
  if (magnitude >= 0x1p-14F)
    return sign | roundOffBits(wide - kF16Rebias, 13);
  // Just above 0.5, f32 steps by 2^-24 as the subnormals of f16 do.
  return sign | (std::bit_cast<uint32_t>(magnitude + 0.5F) -
                 std::bit_cast<uint32_t>(0.5F));
}

} // namespace summa

#endif // SUMMA_EXECUTION_HALFFLOAT_H
