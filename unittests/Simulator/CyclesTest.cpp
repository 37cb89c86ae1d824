//===- CyclesTest.cpp - The two models of time ----------------------------===//

#include "Harness.h"

using namespace ir3::exec;

namespace {
class CyclesTest : public SimulatorTest {
protected:
  Counts count(llvm::StringRef code) {
    Counts counts;
    options.counts = &counts;
    EXPECT_EQ(runRaw(code), "");
    options.counts = nullptr;
    return counts;
  }
};
} // namespace

TEST_F(CyclesTest, CodeWithoutWaitsCostsItsSlots) {
  Counts counts = count("(rpt3)nop");
  EXPECT_EQ(counts.getCycles(), 5U);
  EXPECT_EQ(counts.coreCycles, 5U);
}

TEST_F(CyclesTest, OnlyTheSecondModelGainsFromWaves) {
  const char *code = "rcp r1.x, r0.x / (ss)nop";
  info.footprint = 4;
  Counts many = count(code);
  info.footprint = 48;
  Counts few = count(code);
  EXPECT_EQ(many.getCycles(), 13U);
  EXPECT_EQ(few.getCycles(), 13U);
  // The wave issues in 3 of 19 cycles, beside 7 other waves or beside 1.
  EXPECT_EQ(many.coreCycles, 4U);
  EXPECT_EQ(few.coreCycles, 10U);
}

TEST_F(CyclesTest, OtherStagesAreLeftOut) {
  options.countedStage = ir3::Stage::Vertex;
  EXPECT_EQ(count("nop").slots, 0U);
}
