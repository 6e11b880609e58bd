//===- PrintTest.cpp - Tensors as text ------------------------------------===//

#include "Execution/Print.h"

#include <cmath>
#include <gtest/gtest.h>

using namespace summa;
using enum ElementType;

static std::string format(ElementType type, long double value) {
  const Tensor tensor = llvm::cantFail(Tensor::allocate(type, {}));
  tensor.setFloat(0, value);
  return formatElement(tensor, 0);
}

static std::string printCounting(llvm::ArrayRef<int64_t> shape) {
  const Tensor tensor = llvm::cantFail(Tensor::allocate(I32, shape));
  for (int64_t i = 0; i < tensor.elementCount(); ++i)
    tensor.setInt(i, i);
  std::string text;
  llvm::raw_string_ostream stream(text);
  printElements(stream, tensor);
  return text;
}

TEST(Print, FloatsTakeTheFewestDigitsThatReadBack) {
  for (const ElementType type : {F16, BF16, F32, F64})
    EXPECT_EQ(format(type, 0.1L), "0.1");
  EXPECT_EQ(format(F32, 1 + 0x1p-23), "1.0000001");
  EXPECT_EQ(format(F64, 1 + 0x1p-52), "1.0000000000000002");
  EXPECT_EQ(format(F16, 65504), "65504");
  EXPECT_EQ(format(F32, 1e30), "1e+30");
  EXPECT_EQ(format(F32, 0x1p-149), "1e-45");
  EXPECT_EQ(format(F32, -0.0), "-0");
  EXPECT_EQ(format(F32, -INFINITY), "-inf");
  EXPECT_EQ(format(F32, -NAN), "nan");
}

TEST(Print, LargeTensorsShowTheirEnds) {
  EXPECT_EQ(printCounting({}), "0");
  EXPECT_EQ(printCounting({2, 0}), "[]");
  EXPECT_EQ(printCounting({2, 2}), "[[0, 1],\n [2, 3]]");
  EXPECT_EQ(printCounting({1000}).find("..."), std::string::npos);
  EXPECT_EQ(printCounting({1001}), "[0, 1, 2, ..., 998, 999, 1000]");
}
