//===- HazardsTest.cpp - The hazard checker -------------------------------===//
//
// Each case is a program with a piece in braces. It must be accepted with the
// piece and rejected without it. `/` separates instructions.
//
//===----------------------------------------------------------------------===//

#include "ISA/Hazards.h"
#include "Code.h"

#include <algorithm>

using namespace adreno;
using llvm::StringRef;

/// A GPU's name, and any change of its features after a space.
static constexpr StringRef usualGPU = "a750 -short_delays";

static std::string check(std::string text, const HazardContext &context = {},
                         StringRef gpuName = usualGPU) {
  std::ranges::replace(text, '/', '\n');
  auto [name, change] = gpuName.split(' ');
  GPU gpu = cantFail(lookupGPU(name));
  if (!change.empty())
    cantFail(applyFeatures(gpu, change));
  std::vector<Hazard> hazards =
      findHazards(codeOf(text, gpu.generation), gpu, context);
  return hazards.empty() ? "" : hazards[0].message;
}

static void expectNeeded(StringRef text, const HazardContext &context = {},
                         StringRef gpu = usualGPU) {
  auto [before, rest] = text.split('{');
  auto [piece, after] = rest.split('}');
  EXPECT_EQ(check((before + piece + after).str(), context, gpu), "")
      << text.str();
  EXPECT_NE(check((before + after).str(), context, gpu), "") << text.str();
}

TEST(Hazards, NamesTheRegisterAndTheProducer) {
  EXPECT_EQ(
      check("nop / add.f r0.x, r1.x, r1.x / nop / rcp r1.x, r0.x"),
      "reading r0.x needs 5 more delay slots after add.f (instruction 1)");
  EXPECT_EQ(check("ldg.u32 r0.x, g[r1.x], 2 / mov.u16u16 hr0.w, 0"),
            "writing hr0.w needs (sy): ldg (instruction 0) may still be "
            "writing it");
}

TEST(Hazards, DelaySlots) {
  expectNeeded("(nop2) not.b r0.x, r1.x / {nop /} not.b r1.x, r0.x");
  expectNeeded("{(nop1)} not.b r0.x, r1.x / mad.f32 r1.x, r2.x, r2.x, r0.x");
  expectNeeded(
      "(nop2) not.b r0.x, r1.x / {nop /} sel.b32 r1.x, r2.x, r2.x, r0.x");
  expectNeeded("not.b r0.x, r1.x / (rpt4)nop / {nop /} not.b hr4.x, hr0.y");
  expectNeeded("cmps.u.eq p0.y, r0.x, 0 / (rpt4)nop / {nop /} kill p0.y");
  expectNeeded("mova a0.x, 0 / (rpt4)nop / {nop /} not.b r0.x, c<a0.x>");
  expectNeeded("(nop2) not.b r0.x, r1.x / {nop /} rcp r2.x, r3.x / jump #1 /"
               "not.b r1.x, r0.x");
}

TEST(Hazards, ShortDelays) {
  for (StringRef text :
       {"(nop1) not.b r0.x, r1.x / {nop /} not.b r1.x, r0.x",
        "{(nop1)} not.b r0.x, r1.x / mad.f32 r1.x, r2.x, r2.x, r0.x",
        "not.b r0.x, r1.x / (rpt3)nop / {nop /} not.b hr4.x, hr0.y",
        "mova a0.x, 0 / (rpt3)nop / {nop /} not.b r0.x, c<a0.x>"})
    expectNeeded(text, {}, "a750");
}

TEST(Hazards, Repeats) {
  EXPECT_EQ(check("(rpt3)not.b r0.x, r1.x / (rpt3)not.b r2.x, (r)r0.x"), "");
  EXPECT_NE(check("(rpt3)not.b r0.x, r1.x / (rpt3)not.b r2.x, r0.y"), "");
  EXPECT_EQ(check("(rpt1)not.b r0.x, (r)r0.y"), "");
  EXPECT_NE(check("(rpt1)not.b r0.y, (r)r0.x"), "");
}

TEST(Hazards, SyncFlags) {
  expectNeeded("rcp r1.x, r0.x / (sy){(ss)}not.b r2.x, r1.x");
  expectNeeded("rcp r1.x, r0.x / (sy){(ss)}mov.u32u32 r0.x, 0");
  expectNeeded("stg.u32 g[r1.x], r0.x, 2 / (sy){(ss)}mov.u32u32 r0.y, 0");
  std::string sample = "sam (f32)(xw)r0.x, r2.x, s#0, t#0 /";
  expectNeeded(sample + "{(sy)}mov.u32u32 r2.y, 0");
  expectNeeded(sample + "{(ss)}mov.u32u32 r2.y, 0");
  expectNeeded(sample + "(ss){(sy)}mov.u32u32 r0.w, 0");
  EXPECT_EQ(check(sample + "mov.u32u32 r0.y, 0"), "");
  expectNeeded("bar.g / {(ss)nop /} (sy)ldl.u32 r0.x, l[r1.x], 1");
}

TEST(Hazards, ScalarAlu) {
  std::string chain = "mov.u32u32 r48.x, 1 / {(ss)}mov.u32u32 r48.y, r48.x";
  expectNeeded(chain, {}, "a630");
  EXPECT_EQ(check("mov.u32u32 r48.x, 1 / not.b r48.y, r48.x"), "");
  expectNeeded("mov.u32u32 r48.x, 1 / {(ss)}not.b hr50.x, hr48.y");
  expectNeeded("not.b r48.y, r48.x / {(ss)}mov.u32u32 r48.x, r0.x");
}

TEST(Hazards, FollowsEveryPath) {
  expectNeeded(
      "rcp r0.x, r1.x / br p0.x, #2 / (ss)nop / {(ss)}not.b r2.x, r0.x");
  expectNeeded("top: {(ss)}not.b r2.x, r0.x / rcp r0.x, r1.x / br p0.x, #top");
}

TEST(Hazards, SharedRegistersFollowTheWave) {
  auto ifElse = [](const std::string &then, const std::string &otherwise) {
    return "br p0.x, #else /" + then + "/ jump #join / else:" + otherwise +
           "/ join: (jp)end";
  };
  expectNeeded(ifElse("mov.u32u32 r48.x, r0.x", "(jp){(ss)}not.b r1.x, r48.x"));
  // A uniform branch runs one side, and other lanes have other registers.
  EXPECT_EQ(check(ifElse("mov.u32u32 r48.x, r0.x", "not.b r1.x, r48.x")), "");
  EXPECT_EQ(check(ifElse("rcp r0.x, r1.x", "(jp)not.b r1.x, r0.x")), "");
}

TEST(Hazards, PredicatedHalvesAreApartUntilTheyEnd) {
  expectNeeded("predt / rcp r0.x, r1.x / predf / mov.u32u32 r1.x, 0 / prede /"
               "{(ss)}not.b r2.x, r0.x",
               {}, "a630");
}

TEST(Hazards, UsesTheContext) {
  expectNeeded("{(sy)}not.b r1.x, r0.y", {.prefetches = {{0, 2}}});
  expectNeeded("rcp r0.x, r1.x / {(ss)}end", {.outputs = {{0, 1}}});
  expectNeeded("rcp r1.w, r0.x / {(ss)}not.b r0.y, r<a0.x + 4>",
               {.extents = {{1, {4, 4}}}});
  expectNeeded("(sy){(ss)}end", {.stage = Stage::Geometry});
  expectNeeded("{lock / unlock /} end", {.stage = Stage::Compute});
  expectNeeded("mova1 a1.x, {(r)}0 / (sy)(ss)shpe", {.earlyPreamble = true});
  expectNeeded("mova1 a1.x, (r)0 / (ss)nop / {(rpt4)nop /}"
               "ldc.4.k.imm.base0 c[a1.x], 0, 0 / (sy)(ss)shpe",
               {.earlyPreamble = true}, "a650");
}

TEST(Hazards, Markers) {
  EXPECT_NE(check("bary.f (ei)r1.x, 0, r0.x / bary.f r1.y, 1, r0.x"), "");
  EXPECT_NE(check("(eq)nop / dsx (f32)(x)r1.x, r0.x"), "");
  expectNeeded("(ul)not.b r0.x, c<a0.x> / {mova a0.x, 0 /} (rpt5)nop /"
               "not.b r0.y, c<a0.x>");
}

TEST(Hazards, LaterRulesAreOnlyInTheStrictProfile) {
  for (StringRef text :
       {"predt / prede / (rpt4)nop {/ nop}",
        "predt / predf / (rpt2)nop / {nop /} prede / (rpt5)nop",
        "stc.u32 c[0], r0.x, 1 / {(ss)}not.b r1.x, c0.x",
        "ldc.4.k.imm c[a1.x], 0, 0 / {(sy)}not.b r1.x, c0.x",
        "fence.g / (jp){(sy)(ss)}end"}) {
    expectNeeded(text);
    EXPECT_EQ(check((text.split('{').first + text.split('}').second).str(),
                    {.profile = HazardProfile::Mesa243}),
              "");
  }
}

TEST(Hazards, BeforeA6xx) {
  // hr0.y is half of r0.x only in a merged file.
  std::string halves = "rcp r0.x, r1.x / mov.u16u16 hr2.x, hr0.y";
  EXPECT_EQ(check(halves, {}, "a530"), "");
  EXPECT_NE(check(halves, {}, "a630"), "");
  expectNeeded("mov.u16u16 hr0.x, 0 / {(rpt2)nop /} mov.u16u16 hr0.y, hr0.x",
               {}, "a530");

  // The byte offset has two registers on a5xx, and the index one for each axis.
  std::string load = "ldgb.untyped.4d.u32.1 r0.x, g[0], r1.x, r2.x / ";
  EXPECT_EQ(check(load + "mov.u32u32 r1.y, 0", {}, "a430"), "");
  EXPECT_EQ(check(load + "mov.u32u32 r2.y, 0", {}, "a530"), "");
  expectNeeded(load + "{(ss)}mov.u32u32 r1.y, 0", {}, "a530");
  expectNeeded(load + "{(sy)}mov.u32u32 r3.x, r0.x", {}, "a430");
  expectNeeded(
      "stib.typed.3d.u32.1 g[0], r0.x, r1.x, r2.x / {(ss)}mov.u32u32 r1.z, 0",
      {}, "a430");

  std::string forgotten =
      "mov.u16u16 hr0.y, 0 / rcp r0.x, r1.x / mov.u16u16 hr1.x, hr0.y";
  EXPECT_NE(check(forgotten, {}, "a530"), "");
  EXPECT_EQ(check(forgotten, {HazardProfile::Mesa243}, "a530"), "");

  EXPECT_NE(check("(jp)end", {}, "a530"), "");
  EXPECT_EQ(check("(jp)end", {HazardProfile::Mesa243}, "a530"), "");
  EXPECT_EQ(check("(jp)end", {}, "a430"), "");
}
