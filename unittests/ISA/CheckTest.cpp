//===- CheckTest.cpp - The forms that Mesa avoids -------------------------===//
//
// Each rule has a form that breaks it beside one that keeps it.
//
//===----------------------------------------------------------------------===//

#include "ISA/Check.h"
#include "Code.h"

using namespace adreno;
using llvm::StringRef;

namespace {
struct Unproven : testing::Test {
  std::string check(StringRef text) const {
    GPU row = cantFail(lookupGPU(gpu));
    std::optional<Violation> violation =
        findUnprovenForm(codeOf(text, row.generation), row, info, profile);
    return violation ? violation->message : "";
  }

  StringRef gpu = "a750";
  ProgramInfo info;
  HazardProfile profile = HazardProfile::Strict;
};
} // namespace

TEST_F(Unproven, Operands) {
  std::string atomic = "atomic.b.add.untyped.1d.u32.1.";
  EXPECT_EQ(check(atomic + "uniform.base0 r0.x, r1.x, r1.y"), "");
  EXPECT_EQ(check(atomic + "imm.base0 r0.x, r1.x, 0"),
            "source 2 cannot be an immediate");
  EXPECT_EQ(check("ldc.u.offset0.1.uniform.base0 r48.x, r0.x, r0.y"), "");
  EXPECT_EQ(check("ldc.u.offset0.1.uniform.base0 r48.x, r48.y, r0.y"),
            "source 1 cannot be a shared register");
  EXPECT_EQ(check("ldc.u.offset0.1.uniform.base0 r48.x, 0, r48.y"),
            "source 3 cannot be a shared register");
  EXPECT_EQ(check("add.u r0.x, r0.x, 511"), "");
  EXPECT_EQ(check("add.u r0.x, r0.x, 512"),
            "source 2 cannot be that immediate");
  EXPECT_EQ(check("rcp r0.x, (2.0)"), "source 1 cannot be an immediate");
  EXPECT_EQ(check("mov.u32u32 r<a0.x + 4>, r0.x"), "");
  EXPECT_NE(check("mov.u32u32 r<a0.x + 4>, c<a0.x>"), "");
  EXPECT_EQ(check("stsc.u32 c[0], 0, 4"), "");
  EXPECT_NE(check("stsc.u32 c[0], 0, 5"), "");
}

TEST_F(Unproven, DescriptorPrefetch) {
  EXPECT_EQ(check("sam.base0 (f32)(xyzw)r63.x, r48.x, s#1, t#0"), "");
  EXPECT_NE(check("sam.s2en.uniform.base0 (f32)(xyzw)r63.x, r48.x, r0.x"), "");
}

TEST_F(Unproven, ConversionsToSharedRegisters) {
  EXPECT_EQ(check("cov.u32f32 r48.x, r48.y"), "");
  EXPECT_NE(check("cov.u32f32 r48.x, r0.y"), "");
  gpu = "a630";
  EXPECT_EQ(check("cov.u16u32 r48.x, hr0.y"), "");
  EXPECT_NE(check("cov.u16u32 r48.x, hr48.z"), "");
}

TEST_F(Unproven, DerivativesInComputeShaders) {
  EXPECT_EQ(check("dsx (f32)(x)r1.x, r0.x"), "");
  gpu = "a660";
  EXPECT_NE(check("dsx (f32)(x)r1.x, r0.x"), "");
  info.stage = Stage::Fragment;
  EXPECT_EQ(check("dsx (f32)(x)r1.x, r0.x"), "");
}

TEST_F(Unproven, EarlyPreamble) {
  info.earlyPreamble = true;
  EXPECT_EQ(check("shpe\n mov.u32u32 r0.x, 0"), "");
  EXPECT_NE(check("mov.u32u32 r0.x, 0\n shpe"), "");
  EXPECT_NE(check("mov.u32u32 r48.x, c<a0.x>\n shpe"), "");

  info.descriptors = {{.slot = 0},
                      {.count = 2, .slot = 1},
                      {.slot = 3, .partiallyBound = true}};
  std::string load = "ldc.u.offset0.1.imm.base0 r48.x, 0, ";
  EXPECT_EQ(check(load + "0"), "");
  EXPECT_NE(check(load + "1"), "");
  EXPECT_NE(check(load + "3"), "");
  info.earlyPreamble = false;
  EXPECT_EQ(check(load + "3"), "");
}

TEST_F(Unproven, Record) {
  info.consts.constlen = 260;
  info.compute.sharedBytes = 24 * 1024;
  EXPECT_EQ(check("end"), "");
  ++info.compute.sharedBytes;
  EXPECT_EQ(check("end"), "constlen 260 exceeds the 256 that fit beside 24577 "
                          "bytes of workgroup memory");

  info = {.stage = Stage::Vertex, .privateBytes = 130560};
  info.consts.constlen = 4;
  EXPECT_EQ(check("end"),
            "constlen 4 is below the 8 that a vertex shader declares");
  profile = HazardProfile::Mesa243;
  EXPECT_EQ(check("end"), "");
  ++info.privateBytes;
  EXPECT_NE(check("end"), "");
}

TEST_F(Unproven, BeforeA6xx) {
  auto expectFrom = [&](StringRef text, StringRef without, StringRef with) {
    gpu = without;
    EXPECT_NE(check(text), "") << text.str();
    gpu = with;
    EXPECT_EQ(check(text), "") << text.str();
  };
  expectFrom("add.u r0.x, c<a0.x + 1>, 1", "a530", "a630");
  expectFrom("add.f hr0.x, r0.x, r0.y", "a430", "a330");
  expectFrom("add.u r0.x, hr0.x, hr0.y", "a430", "a530");
  expectFrom("add.f hr0.x, hr0.x, hr0.y", "a430", "a530");
  expectFrom("saml (f16)(x)hr0.x, r0.x, r1.x, s#0, t#0", "a430", "a530");
  expectFrom("bar.g", "a530", "a630");
  expectFrom("fence.r.w", "a430", "a630");
  info.outputs = {{.reg = {0, true}}};
  expectFrom("end", "a530", "a630");

  info = {};
  gpu = "a430";
  EXPECT_EQ(
      check("cmps.s.eq r0.x, hr0.x, 0\n mov.u32u32 r0.x, r<a0.x>\n bar.g.l"),
      "");
}
