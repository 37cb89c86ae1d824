//===- ControlFlowTest.cpp - Branches, preambles, barriers and counts -----===//

#include "Harness.h"

using namespace ir3::exec;

using ControlFlowTest = SimulatorTest;

static std::string ifElse(const std::string &elseFlag,
                          const std::string &joinFlag) {
  return "cmps.u.lt p0.x, r0.x, 2 / br !p0.x, #other /"
         "mov.u32u32 r1.x, 1 / jump #join /"
         "other: /" +
         elseFlag + "mov.u32u32 r1.x, 2 / join: /" + joinFlag +
         "add.u r1.x, r1.x, 10";
}

TEST_F(ControlFlowTest, LanesDivergeAndRejoin) {
  EXPECT_EQ(evaluate(ifElse("(jp)", "(jp)")), Words({11, 11, 12, 12}));
}

TEST_F(ControlFlowTest, ParkedLanesNeedJP) {
  EXPECT_FAULT(run(ifElse("", "(jp)")), "`mov.u32u32 r1.x, 2`, which has no");
  EXPECT_FAULT(run(ifElse("(jp)", "")), "`add.u r1.x, r1.x, 10`, which has no");
  info.compute.workgroupSize[0] = 2;
  EXPECT_EQ(evaluate(ifElse("", "")), Words({11, 11}));
}

TEST_F(ControlFlowTest, BranchStackIsBounded) {
  info.branchStack = 1;
  EXPECT_FAULT(run(ifElse("(jp)", "(jp)")), "overflows the branch stack");
}

TEST_F(ControlFlowTest, LoopWaitsForItsLastLane) {
  EXPECT_EQ(evaluate("mov.u32u32 r1.x, 0 / loop: / add.u r1.x, r1.x, 1 /"
                     "cmps.u.le p0.y, r1.x, r0.x / br p0.y, #loop /"
                     "(jp)movmsk.w64 r49.x / add.u r1.x, r1.x, r49.x"),
            Words({16, 17, 18, 19}));
}

TEST_F(ControlFlowTest, EachBranchChoosesItsLanes) {
  auto jumpers = [&](const std::string &branch) {
    return evaluate("cmps.u.lt p0.x, r0.x, 2 / and.b p0.y, r0.x, 1 /"
                    "mov.u32u32 r1.x, 1 /" +
                    branch + " #over / mov.u32u32 r1.x, 0 / over: / (jp)nop");
  };
  EXPECT_EQ(jumpers("braa p0.x, p0.y,"), Words({0, 1, 0, 0}));
  EXPECT_EQ(jumpers("brao p0.x, !p0.y,"), Words({1, 1, 1, 0}));
  EXPECT_EQ(jumpers("bany p0.x,"), Words({1, 1, 1, 1}));
  EXPECT_EQ(jumpers("ball p0.x,"), Words({0, 0, 0, 0}));
  EXPECT_EQ(jumpers("getone"), Words({0, 1, 1, 1}));
  EXPECT_EQ(jumpers("getlast.w8"), Words({1, 1, 1, 0}));
}

TEST_F(ControlFlowTest, Predication) {
  std::string start = "and.b p0.x, r0.x, 1 / predt / mov.u32u32 r1.x, 1 /";
  EXPECT_EQ(evaluate(start + "predf / mov.u32u32 r1.x, 2 / prede"),
            Words({2, 1, 2, 1}));
  EXPECT_FAULT(run(start + "predt / prede"), "do not nest");
  EXPECT_FAULT(run(start + "jump #1 / prede"), "branches inside a predicated");
  EXPECT_FAULT(run(start), "ends inside a predicated region");
}

static std::string preamble(const std::string &body) {
  return "shps #main / getone #main /" + body +
         "/ (sy)(ss)shpe / main: / (jp)nop /";
}

TEST_F(ControlFlowTest, PreambleRunsOnce) {
  Counts once, thrice;
  std::string code = preamble("mov.u32u32 r2.x, 42 / stc.u32 c[4], r2.x, 1") +
                     "mov.u32u32 r1.x, c1.x";
  options.counts = &once;
  EXPECT_EQ(evaluate(code), Words(4, 42));
  options.counts = &thrice;
  groups = 3;
  EXPECT_EQ(evaluate(code), Words(4, 42));
  EXPECT_EQ(thrice.waves, 3u);
  EXPECT_GT(once.preambleSlots, 0u);
  EXPECT_EQ(thrice.preambleSlots, once.preambleSlots);
}

TEST_F(ControlFlowTest, OnlyConstsLeaveThePreamble) {
  info.compute.workgroupSize[0] = 1;
  EXPECT_FAULT(run(preamble("mov.u32u32 r1.x, 1")), "r1.x, which is unwritten");
  EXPECT_FAULT(run(preamble("mov.u32u32 r0.x, 1") + "mov.u32u32 r1.x, 0"),
               "overwrote that input");
  EXPECT_FAULT(runRaw("shps #3 / getone #2 / (ss)shpe / (jp)nop"),
               "needs (ss) and (sy)");
}

TEST_F(ControlFlowTest, EarlyPreambleHasOnlySharedRegisters) {
  info.earlyPreamble = true;
  std::string store = "mov.u32u32 r48.x, 42 / stc.u32 c[4], r48.x, 1";
  EXPECT_EQ(evaluate(preamble(store) + "mov.u32u32 r1.x, c1.x /"
                                       "add.u r1.x, r1.x, r48.x"),
            Words(4, 42));
  EXPECT_FAULT(run(preamble("mov.u32u32 r1.x, 1")),
               "an early preamble has no r1.x");
}

TEST_F(ControlFlowTest, BarrierOrdersWaves) {
  info.compute.workgroupSize[0] = 128;
  info.compute.sharedBytes = 512;
  auto exchange = [](const std::string &barrier) {
    return "shl.b r2.x, r0.x, 2 / stl.u32 l[r2.x], r0.x, 1 /" + barrier +
           "/ xor.b r2.x, r2.x, 256 / ldl.u32 r1.x, l[r2.x], 1";
  };
  EXPECT_FAULT(run(exchange("bar.g")), "not declared that it has a barrier");
  info.hasBarrier = true;
  Words words = evaluate(exchange("bar.g"));
  EXPECT_EQ(words[1], 65u);
  EXPECT_EQ(words[65], 1u);
  EXPECT_FAULT(run(exchange("nop")), "memory that holds no defined value");
}

TEST_F(ControlFlowTest, AWaveMaySpinOnAnother) {
  info.compute.workgroupSize[0] = 128;
  EXPECT_EQ(evaluate("mov.u32u32 r2.x, 127 / cmps.u.ge p0.x, r0.x, 64 /"
                     "mov.u32u32 r1.x, 5 / br p0.x, #done / spin: /"
                     "ldib.b.untyped.1d.u32.1.imm.base0 r1.x, r2.x, 0 /"
                     "cmps.u.eq p0.x, r1.x, 0 / br p0.x, #spin / done: / nop"),
            Words(128, 5));
}

TEST_F(ControlFlowTest, StepLimit) {
  options.stepLimit = 100;
  EXPECT_EQ(runRaw("nop / jump #0"),
            "compute shader, instruction 1 `jump #0`: still running at the "
            "step limit of 100 instructions");
}

TEST_F(ControlFlowTest, LatencyIsCarriedAcrossBlocks) {
  Counts counts;
  options.counts = &counts;
  EXPECT_EQ(runRaw("rcp r1.x, r0.x / jump #1 / (rpt2)nop / (ss)nop"), "");
  EXPECT_EQ(counts.instructions, 5u);
  EXPECT_EQ(counts.slots, 7u);
  EXPECT_EQ(counts.nops, 4u);
  // Four of the ten cycles that rcp takes have passed.
  EXPECT_EQ(counts.ssStalls, 6u);
  EXPECT_EQ(counts.getCycles(), 13u);
}

TEST_F(ControlFlowTest, TraceFollowsOneInvocation) {
  std::string text;
  llvm::raw_string_ostream os(text);
  options.trace = {&os, 2};
  evaluate(ifElse("(jp)", "(jp)"));
  EXPECT_TRUE(contains(text, "compute invocation 2, in lane 2"));
  EXPECT_TRUE(contains(text, "; p0.x = 0"));
  EXPECT_TRUE(contains(text, "; r1.x = 0x0000000c"));
  EXPECT_FALSE(contains(text, "mov.u32u32 r1.x, 1"));
}
