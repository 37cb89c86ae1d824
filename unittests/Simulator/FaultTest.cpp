//===- FaultTest.cpp - Stale reads, undefined values and exceeded limits --===//
//
// Each fault stands beside the nearest program that is correct.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace ir3::exec;

namespace {
class FaultTest : public SimulatorTest {
protected:
  /// `code` has an @, for which `cure` is enough and `nearMiss` is not.
  void expectNeeds(llvm::StringRef code, llvm::StringRef cure,
                   llvm::StringRef nearMiss, llvm::StringRef message) {
    auto [before, after] = code.split('@');
    EXPECT_EQ(runRaw((before + cure + after).str()), "") << code.str();
    EXPECT_FAULT(runRaw((before + nearMiss + after).str()), message)
        << code.str();
  }
};
} // namespace

TEST_F(FaultTest, MessageNamesBothInstructions) {
  EXPECT_EQ(runRaw("add.u r1.x, r0.x, 1 / add.u r2.x, r1.x, 1"),
            "compute shader, instruction 1 `add.u r2.x, r1.x, 1`: stale read "
            "of r1.x: it needs 2 more delay slots after instruction 0 "
            "`add.u r1.x, r0.x, 1`");
}

TEST_F(FaultTest, DelaySlots) {
  gpu = "a660";
  auto expectSlots = [&](const std::string &writer, const std::string &reader,
                         unsigned slots) {
    auto nops = [](unsigned count) {
      return count ? "(rpt" + std::to_string(count - 1) + ")nop" : "";
    };
    expectNeeds(writer + "/@/" + reader, nops(slots), nops(slots - 1),
                "needs 1 more delay slot");
  };
  std::string add = "add.u r1.x, r0.x, 1";
  expectSlots(add, "mul.f r2.x, r1.x, r0.x", 3);
  expectSlots(add, "mad.f32 r2.x, r0.x, r0.x, r1.x", 1);
  expectSlots(add, "sel.b32 r2.x, r0.x, r0.x, r1.x", 3);
  expectSlots(add, "add.u hr4.x, hr2.y, 1", 6);
  expectSlots(add, "rcp r2.x, r1.x", 6);
  expectSlots(add + "/ rcp r3.x, r0.x / jump #1", "not.b r2.x, r1.x", 3);
  expectSlots("(rpt1)" + add, "not.b r2.x, r1.x", 2);
  expectSlots("cmps.u.ne p0.x, r0.x, r0.x", "br p0.x, #1", 6);
  expectSlots("mova a0.x, hr0.x", "mov.u32u32 r1.x, r<a0.x>", 6);
  EXPECT_EQ(runRaw("(rpt3)" + add + "/ (rpt3)not.b r2.x, (r)r1.x"), "");

  gpu = "a750";
  expectSlots(add, "mul.f r2.x, r1.x, r0.x", 2);
  expectSlots(add, "mad.f32 r2.x, r0.x, r0.x, r1.x", 1);
  expectSlots(add, "add.u hr4.x, hr2.y, 1", 5);
  expectSlots(add, "rcp r2.x, r1.x", 5);
}

TEST_F(FaultTest, SyncFlags) {
  std::string load = "ldib.b.untyped.1d.u32.2.imm.base0 r1.x, r0.x, 0 /";
  expectNeeds("rcp r1.x, r0.x / @not.b r2.x, r1.x", "(ss)", "(sy)",
              "stale read of r1.x: it needs (ss)");
  expectNeeds(load + "@not.b r2.x, r1.x", "(sy)", "(ss)",
              "stale read of r1.x: it needs (sy)");
  expectNeeds(load + "@mov.u16u16 hr2.w, 0", "(sy)", "(ss)",
              "early write to hr2.w: it needs (sy)");
  expectNeeds(load + "@mov.u32u32 r0.x, 0", "(sy)", "", "needs (ss) or (sy)");
  expectNeeds("rcp r1.x, r0.x / @mov.u32u32 r0.x, 0", "(ss)", "(sy)",
              "may not have read it yet");
  expectNeeds("stib.b.untyped.1d.u32.1.imm.base0 r0.y, r0.x, 0 /"
              "@mov.u32u32 r0.y, 0",
              "(ss)", "(sy)", "early write to r0.y: it needs (ss)");
}

TEST_F(FaultTest, HazardsArePerLane) {
  EXPECT_EQ(runRaw("and.b p0.x, r0.x, 1 / (rpt5)nop / predt /"
                   "rcp r1.x, r0.x / predf / mov.u32u32 r1.x, 0 / prede"),
            "");
}

TEST_F(FaultTest, OtherLanesLeaveADelayAsItIs) {
  gpu = "a660";
  auto code = [](const std::string &writer, const std::string &otherLanes) {
    return "and.b p0.x, r0.x, 1 / (rpt5)nop /" + writer + "/ predt /" +
           otherLanes + "/ predf / @ / not.b hr4.x, hr2.x / prede";
  };
  const char *message = "1 more delay slot after instruction 2";
  expectNeeds(code("add.u hr2.x, hr0.x, 1", "rcp r1.x, r0.x"), "nop", "",
              message);
  expectNeeds(code("add.u r1.x, r0.x, 1", "rcp hr2.x, hr0.x"), "(rpt3)nop",
              "(rpt2)nop", message);
}

TEST_F(FaultTest, ScalarAlu) {
  std::string add = "add.u r49.x, r48.x, 1 /";
  EXPECT_EQ(runRaw(add + "add.u r49.y, r49.x, 1"), "");
  expectNeeds(add + "@add.u r1.x, r49.x, 1", "(ss)", "", "needs (ss)");
  expectNeeds(add + "@mov.u32u32 r48.x, r0.x", "(ss)", "", "needs (ss)");
  gpu = "a630";
  EXPECT_FAULT(runRaw(add), "a630 has no scalar ALU");
}

TEST_F(FaultTest, RulesThatMesaBreaks) {
  bind(2, adreno::DescriptorKind::SampledImage,
       {.image = makeImage("R32_UINT", 1, {0})});
  for (const char *code :
       {"stc.u32 c[0], r0.x, 1 / mov.u32u32 r1.x, c0.x",
        "mov.u32u32 r1.x, 0 / isam.base0 (u32)(y)r1.x, r0.x, s#0, t#2 /"
        "not.b r2.x, r1.x"}) {
    profile = adreno::HazardProfile::Strict;
    EXPECT_FAULT(runRaw(code), "stale read");
    profile = adreno::HazardProfile::Mesa243;
    EXPECT_EQ(runRaw(code), "");
  }
}

TEST_F(FaultTest, AddressRegisterEndsAtUL) {
  std::string use = "mov.u32u32 r1.x, r<a0.x> /";
  EXPECT_FAULT(runRaw(spaced("mova a0.x, hr0.x / (ul)" + use + use)),
               "uses a0.x after (ul)");
}

TEST_F(FaultTest, UndefinedValuesFaultWhenTheyMatter) {
  std::string add = "add.u r2.x, r5.y, 1 /";
  EXPECT_FAULT(run(add + "not.b r1.x, r2.x"),
               "the stored value is undefined in lane 0, because instruction 0 "
               "`add.u r2.x, r5.y, 1` reads r5.y, which is unwritten");
  EXPECT_FAULT(run(add + "cmps.u.eq p0.x, r2.x, 0 / br p0.x, #1"),
               "the condition is undefined");
  EXPECT_FAULT(run(add + "ldg.u32 r1.x, g[r2.x], 1"),
               "the address is undefined");
  EXPECT_FAULT(run("mov.u16u16 hr2.x, 0"), "r1.x, which is unwritten");
  EXPECT_FAULT(run("mov.u32u32 r1.x, c3.x"), "const that holds no defined");
  EXPECT_FAULT(run("mov.f32f32 r2.x, (4.0) / sin r1.x, r2.x"), "[-pi, pi]");
  EXPECT_FAULT(run("cmps.u.ne p0.x, r0.x, 2 / predt / mov.u32u32 r1.x, 0 /"
                   "prede"),
               "undefined in lane 2");
}

TEST_F(FaultTest, UndefinedValuesMayBeDiscarded) {
  EXPECT_EQ(apply("sel.b32 r1.x, r5.x, r2.x, r2.y", 0, 7), 7u);
  EXPECT_EQ(apply("and.b r1.x, r2.x, r5.x", 0), 0u);
  EXPECT_EQ(apply("or.b r1.x, r2.x, r5.x", 1), 1u);
}

TEST_F(FaultTest, DeclaredResources) {
  expectNeeds("mov.u32u32 r@, 0", "7.w", "8.x", "outside the footprint of 8");
  expectNeeds("mov.u32u32 r1.x, c@", "7.w", "8.x", "beyond constlen 8");
  expectNeeds("stc.u32 c[@], r0.x, 1", "31", "32", "beyond constlen 8");
  expectNeeds("mova a0.x, hr0.x / (rpt5)nop / mov.u32u32 r<a0.x + @>, 0", "28",
              "29", "writes a register outside the footprint");
  info.privateBytes = 8;
  expectNeeds("stp.u32 p[r0.y+@], r0.x, 1", "4", "8", "8 bytes of private");
  info.compute.sharedBytes = 4;
  expectNeeds("stl.u32 l[r0.y+@], r0.x, 1", "0", "4",
              "4 bytes of workgroup memory");
}

TEST_F(FaultTest, LimitsOfTheGPU) {
  info.compute.workgroupSize = {1024, 1, 1};
  info.hasBarrier = true;
  info.footprint = 12;
  EXPECT_EQ(runRaw("nop"), "");
  info.footprint = 13;
  EXPECT_FAULT(runRaw("nop"), "do not all fit on a core");
  info.waveSize = 32;
  EXPECT_FAULT(runRaw("nop"), "a750 has no waves of 32 lanes");
}

TEST_F(FaultTest, InvalidInstructions) {
  EXPECT_FAULT(runRaw("add.u r1.x, c0.x, r48.x"), "only one source may be");
  EXPECT_FAULT(runRaw("add.u r48.x, r0.x, 1"), "cannot be a general register");
  EXPECT_FAULT(runRaw("cbits.b r1.x, r0.x"), "16-bit sources only");
  EXPECT_FAULT(runRaw("mgen.b r1.x, r0.x, r0.y"), "is not known");
  EXPECT_FAULT(runRaw("jump #2"), "branches out of the program");
  EXPECT_FAULT(runRaw("raw 0xffffffffffffffff"), "this word is no instruction");
  gpu = "a630";
  EXPECT_FAULT(runRaw("getfiberid.u32 r1.x"), "a630 does not have");
}
