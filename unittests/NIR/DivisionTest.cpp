//===- DivisionTest.cpp - Division by constants ---------------------------===//
//
// What the pass builds must give the quotient or remainder for every dividend.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Ranges.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Samples.h"
#include "mlir/Pass/PassManager.h"

#include "gtest/gtest.h"

using namespace nir;
using namespace nir::test;

TEST(DivideByConstants, AgreesWithTheEvaluators) {
  using enum Opcode;
  using enum ScalarType;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  mlir::PassManager passes(&context);
  passes.enableVerifier(false);
  passes.addPass(createDivideByConstantsPass());
  Samples samples;

  for (ScalarType type : {I8, I16, I32, I64})
    for (Opcode opcode : {UDiv, UMod, IDiv, IRem, IMod})
      for (unsigned round = 0; round < 150; ++round) {
        uint64_t divisor = std::max<uint64_t>(samples.any(type), 1);
        // The mask gives the dividend a range.
        uint64_t all = Range::anything(type).max;
        uint64_t mask =
            round % 2 ? all : all >> samples.below(getBitWidth(type));
        Scratch scratch(context);
        Builder &b = scratch.b;
        mlir::Value input = b.undef(getType(&context, type));
        scratch.end->setOperands(b.alu(opcode, {b.iand(input, mask), divisor}));
        ASSERT_TRUE(succeeded(passes.run(*scratch.module)));
        mlir::Value result = scratch.end.getOperand(0);
        ASSERT_NE(getOpcode(result), opcode);

        uint64_t lastMultiple = mask / divisor * divisor;
        for (uint64_t n :
             {mask, lastMultiple, lastMultiple - 1, divisor, divisor - 1,
              mask / 2, mask / 2 + 1, samples.any(type), samples.any(type)}) {
          n &= mask;
          llvm::DenseMap<mlir::Value, uint64_t> known = {{input, n}};
          ASSERT_EQ(run(result, known),
                    evaluate({opcode, type, type}, {n, divisor}))
              << stringifyOpcode(opcode).str() << ' ' << n << ", " << divisor
              << " at width " << getBitWidth(type);
        }
      }
}
