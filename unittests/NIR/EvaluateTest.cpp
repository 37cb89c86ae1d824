//===- EvaluateTest.cpp - The evaluators at their edges -------------------===//
//
// Everything else is checked against the evaluators, so these are checked
// against numbers worked out from the ops' descriptions.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"

#include "gtest/gtest.h"

using namespace nir;
using enum Opcode;
using enum ScalarType;

static uint64_t on(ScalarType type, Opcode opcode, llvm::ArrayRef<uint64_t> x,
                   AluFlags flags = AluFlags::None) {
  return evaluate({opcode, type, type, flags}, x);
}

TEST(Evaluate, Integers) {
  EXPECT_EQ(on(I32, IShl, {1, 33}), 2u);
  EXPECT_EQ(on(I16, IShr, {0x8000, 15}), 0xffffu);
  EXPECT_EQ(on(I32, IDiv, {0x80000000, 0xffffffff}), 0x80000000u);
  EXPECT_EQ(on(I8, IRem, {0xf9, 3}), 0xffu);
  EXPECT_EQ(on(I8, IMod, {0xf9, 3}), 2u);
  EXPECT_EQ(on(I32, UDiv, {7, 0}), 0xffffffffu);
  EXPECT_EQ(on(I32, IMulHigh, {0xffffffff, 2}), 0xffffffffu);
  EXPECT_EQ(on(I32, UMulHigh, {0xffffffff, 2}), 1u);
  EXPECT_EQ(on(I32, IMul24, {0x00ffffff, 2}), 0xfffffffeu);
  EXPECT_EQ(on(I8, IAddSat, {100, 100}), 127u);
  EXPECT_EQ(on(I32, IFindMsb, {0xfffffffe}), 0u);
  EXPECT_EQ(on(I32, FindLsb, {0}), 0xffffffffu);
  EXPECT_EQ(on(I32, IBfe, {0x00f0, 4, 4}), 0xffffffffu);
  EXPECT_EQ(on(I32, IBfe, {0x00f0, 4, 0}), 0u);
  EXPECT_EQ(on(I32, Bfi, {0xffff, 0x35, 4, 4}), 0xff5fu);
  EXPECT_EQ(on(I32, SUDot4x8, {0x01ff, 0x02ff, 1000}), 747u);
  EXPECT_EQ(on(I32, UDot4x8, {2, 2, 0xfffffffe}, AluFlags::Sat), 0xffffffffu);
}

TEST(Evaluate, Floats) {
  constexpr uint64_t one = 0x3f800000, nan = 0x7fc00000, minusZero = 0x80000000;
  EXPECT_EQ(on(F32, FSat, {nan}), 0u);
  EXPECT_EQ(on(F32, FSat, {minusZero}), 0u);
  EXPECT_EQ(on(F32, FMin, {0, minusZero}), minusZero);
  EXPECT_EQ(on(F32, FMax, {minusZero, 0}), 0u);
  EXPECT_EQ(on(F32, FMax, {nan, one}), one);
  EXPECT_EQ(on(F32, FRoundEven, {0x40200000}), 0x40000000u);
  EXPECT_EQ(on(F32, Ldexp, {one, uint32_t(-149)}), 1u);
  EXPECT_EQ(on(F16, FAdd, {0x7bff, 0x7bff}), 0x7c00u);
  // (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46 only if the product is not rounded.
  EXPECT_EQ(on(F32, FFma, {one + 1, one + 1, minusZero | (one + 2)}),
            0x28800000u);
}

TEST(Evaluate, ConversionsAndControls) {
  EXPECT_EQ(evaluate({F2I, I32, F32}, {0x7f800000}), 0x7fffffffu);
  EXPECT_EQ(evaluate({F2U, I32, F32}, {0xbf800000}), 0u);
  EXPECT_EQ(evaluate({F2I, I32, F32}, {0x7fc00000}), 0u);
  EXPECT_EQ(evaluate({U2F, F32, I1}, {1}), 0x3f800000u);
  EXPECT_EQ(evaluate({U2F, F32, I32, AluFlags::Rtz}, {0xffffffff}),
            0x4f7fffffu);
  EXPECT_EQ(evaluate({F2F, F16, F32}, {0x3f801800}), 0x3c01u);
  EXPECT_EQ(evaluate({F2F, F16, F32, {}, FloatControls::Rtz16}, {0x3f801800}),
            0x3c00u);
  EXPECT_EQ(evaluate({FAdd, F32, F32, {}, FloatControls::Flush32}, {1, 1}), 0u);
  EXPECT_EQ(evaluate({FAdd, F32, F32, {}, FloatControls::Flush16}, {1, 1}), 2u);
}

TEST(Evaluate, Atomics) {
  EXPECT_EQ(evaluateAtomic(AtomicKind::Smin, I32, 1, 0xffffffff), 0xffffffffu);
  EXPECT_EQ(evaluateAtomic(AtomicKind::CompareExchange, I32, 1, 5, 2), 1u);
  EXPECT_EQ(evaluateAtomic(AtomicKind::CompareExchange, I32, 2, 5, 2), 5u);
}
