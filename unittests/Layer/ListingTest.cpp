//===- ListingTest.cpp - Turnip's listings, and the user's settings -------===//

#include "Settings.h"
#include "Target/Turnip/Turnip.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace ir3;

static const std::string hash(40, 'a');

static TurnipListing parse(const std::string &code,
                           const std::string &head = "sha1 " + hash + ":\n") {
  return cantFail(parseTurnipListing(
      "Native code for unnamed CL shader (null) with " + head + code +
          "; CL: inputs:\n; CL prog 1/1: 0 half, 2 full, 8 constlen\n",
      "listing"));
}

static bool isEarly(const std::string &preamble) {
  return parse("shps #l4\n" + preamble + "\n(sy)shpe\nmov.u32u32 r0.x, 1\n")
      .interface.isEarly;
}

TEST(Listing, PreambleIsEarlyUnlessItNeedsAWave) {
  EXPECT_TRUE(isEarly("(ss)shl.b r48.w, r48.w, 6"));
  EXPECT_TRUE(isEarly("sam.base0 (f32)(xyzw)r63.x, r0.x, s#1, t#0"));
  EXPECT_FALSE(isEarly("(nop3) mad.f32 r0.w, c0.x, r48.x, c0.y"));
  EXPECT_FALSE(isEarly("isam.base0 (u16)(x)hr1.x, r48.x, s#0, t#0"));
  EXPECT_FALSE(isEarly("cmps.s.eq p0.x, c0.x, 0"));
  EXPECT_FALSE(isEarly("mov.u32u32 r48.x, c<a0.x + 4>"));
  EXPECT_FALSE(parse("end\n").interface.isEarly);
}

TEST(Listing, BindlessFlagsFollowTheInstruction) {
  using T = TurnipInterface;
  EXPECT_EQ(getBindlessFlags("(sy)isam.v.base0 (u32)(x)r0.w"), T::textures);
  EXPECT_EQ(getBindlessFlags("saml.base1 (f32)(x)r0.x"),
            T::textures | T::samplers);
  EXPECT_EQ(getBindlessFlags("resinfo.b.1d.imm.base0 r0.x, 0"), T::storage);
  EXPECT_EQ(getBindlessFlags("resinfo.b.1d.imm.base0 r63.x, 0"), T::textures);
  EXPECT_EQ(getBindlessFlags("ldc.4.k.imm.base0 c[a1.x], 0, 1"), T::uniforms);
  EXPECT_EQ(getBindlessFlags("ldc.4.k.imm c[a1.x], 0, 1"), 0);
}

TEST(Listing, ParametersReachAsFarAsTheCodeReadsThem) {
  TurnipInterface turnip =
      parse(";  block: 0\n;  bindless_base: 0\n;  offset: c0.x\n"
            ";  block: 1\n;  offset: c4.x\n;  size: 2 vec4 (16b -> 48b)\n"
            "add.u r0.x, r0.x, (neg)c5.w\nadd.u r0.x, c3.x, c6.x\n")
          .interface;
  EXPECT_EQ(turnip.paramsUbo, 1);
  EXPECT_EQ(turnip.paramDwords, 12);
}

TEST(Listing, LaterFormatIsRecognized) {
  EXPECT_FALSE(parse("end\n").interface.isLater);
  EXPECT_TRUE(
      parse("end\n", "blake3 " + hash + hash + ":\n").interface.isLater);
  EXPECT_FALSE(parse("end\n").interface.hasByteViews);
  EXPECT_TRUE(
      parse("end\n", "sha1 " + hash + hash + ":\n").interface.hasByteViews);
  TurnipInterface turnip = parse("; num_driver_params:  12\n"
                                 ";   driver_params     c4.x (4 vec4)\nend\n")
                               .interface;
  EXPECT_TRUE(turnip.isLater);
  EXPECT_EQ(turnip.params, 4);
  EXPECT_EQ(turnip.paramDwords, 12);
}

TEST(Settings, NamesMatchByTheirStarts) {
  layer::NameSet set = cantFail(layer::NameSet::parse("3FA2, 80..bf"));
  for (const char *name : {"3fa2c-01", "80000-01", "9ffff-01", "bffff-01"})
    EXPECT_TRUE(set.contains(name)) << name;
  for (const char *name : {"3fa1f-01", "3fa30-01", "7ffff-01", "c0000-01"})
    EXPECT_FALSE(set.contains(name)) << name;
  for (const char *text : {"matmul", "80..", "..80"})
    EXPECT_TRUE(errorToBool(layer::NameSet::parse(text).takeError())) << text;
}
