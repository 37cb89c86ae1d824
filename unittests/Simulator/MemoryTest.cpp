//===- MemoryTest.cpp - Buffers, consts, images and textures --------------===//

#include "Harness.h"

#include <bit>

using namespace adreno;
using namespace ir3::exec;

using MemoryTest = SimulatorTest;

TEST_F(MemoryTest, StorageBuffersAreBoundsChecked) {
  bind(2, DescriptorKind::StorageBuffer, {makeBuffer({10, 20, 30, 40})});
  EXPECT_EQ(evaluate("ldib.b.untyped.1d.u32.1.imm.base0 r1.x, r0.x+1, 2"),
            Words({20, 30, 40, 0}));
  EXPECT_EQ(evaluate("isam.v.base0 (u32)(y)r0.w, r0.x+1, s#0, t#2"),
            Words({30, 40, 0, 0}));
  EXPECT_EQ(evaluate("resinfo.b.untyped.1d.u32.1.imm.base0 r1.x, 2")[0], 8u);
}

TEST_F(MemoryTest, EachViewHasItsElementSize) {
  bind(2, DescriptorKind::StorageBuffer, {makeBuffer({0x04030201, 0x0605})});
  std::string widen = "/ cov.u16u32 r1.x, hr4.x";
  std::string loadHalf = "ldib.b.untyped.1d.u16.1.imm.base0 hr4.x, r0.x, 2";
  EXPECT_EQ(evaluate(loadHalf + widen), Words({0x201, 0x403, 0x605, 0}));
  EXPECT_EQ(evaluate("ldib.b.typed.1d.u16.1.imm.base0 hr4.x, r0.x, 3" + widen),
            Words({1, 2, 3, 4}));
  gpu = "a630";
  EXPECT_FAULT(run(loadHalf + widen), "the buffer's 32-bit view");
}

TEST_F(MemoryTest, DescriptorsMustBeBoundAndUniform) {
  bind(2, DescriptorKind::StorageBuffer, {makeBuffer({7})});
  auto load = [](const std::string &mode) {
    return "and.b r2.x, r0.x, 2 / ldib.b.untyped.1d.u32.1." + mode +
           ".base0 r1.x, r0.y, r2.x";
  };
  EXPECT_EQ(evaluate(load("nonuniform")), Words({0, 0, 7, 7}));
  EXPECT_FAULT(run(load("uniform")), "descriptor index differs between lanes");
  EXPECT_FAULT(run("ldc.offset0.1.imm.base0 r1.x, 0, 2"),
               "needs a uniform buffer, but slot 2 of set 0 holds a storage");
  EXPECT_FAULT(run("ldc.offset0.1.imm.base1 r1.x, 0, 2"), "holds nothing");
}

TEST_F(MemoryTest, TextureCacheMissesStores) {
  std::string store = "stib.b.untyped.1d.u32.1.imm.base0 r0.x, r0.x, 0 /";
  std::string fetch = "isam.v.base0 (u32)(x)r1.x, r0.x, s#0, t#0";
  EXPECT_FAULT(run(store + fetch), "through the texture cache");
  EXPECT_EQ(evaluate(store + "ccinv /" + fetch), Words({0, 1, 2, 3}));
}

TEST_F(MemoryTest, GlobalAddresses) {
  uint64_t address = makeBuffer({10, 20, 30, 40, 50}).address;
  info.consts.immediates = {uint32_t(address), uint32_t(address >> 32)};
  std::string base = "(rpt1)mov.u32u32 r2.x, (r)c0.x /";
  EXPECT_EQ(evaluate(base + "ldg.u32 r1.x, g[r2.x+16], 1")[0], 50u);
  EXPECT_FAULT(run(base + "ldg.u32 r1.x, g[r2.x+16], 2"), "is in no buffer");
  EXPECT_FAULT(run(base + "ldg.u32 r1.x, g[r2.x+2], 1"), "not a multiple of 4");
  EXPECT_EQ(evaluate(base + "shl.b r3.x, r0.x, 2 /"
                            "ldg.a.u32 r1.x, g[r2.x+r3.x+4], 1"),
            Words({20, 30, 40, 50}));
  EXPECT_EQ(evaluate(base + "ldg.k.u32 c[4], g[r2.x], 1 /"
                            "mov.u32u32 r1.x, c1.z")[0],
            30u);
  gpu = "a630";
  EXPECT_EQ(evaluate(base + "ldg.a.u32 r1.x, g[r2.x+(r0.x+1)<<2], 1"),
            Words({20, 30, 40, 50}));
}

TEST_F(MemoryTest, PrivateMemoryIsPerLane) {
  info.privateBytes = 8;
  std::string store = "stp.u32 p[r0.y+4], r0.x, 1 /";
  EXPECT_EQ(evaluate(store + "ldp.u32 r1.x, p[r0.y+4], 1"),
            Words({0, 1, 2, 3}));
  EXPECT_FAULT(run(store + "ldp.u32 r1.x, p[r0.y], 1"), "no defined value");
}

TEST_F(MemoryTest, AtomicsReturnTheOldValue) {
  bind(2, DescriptorKind::StorageBuffer, {makeBuffer({100})});
  EXPECT_EQ(evaluate("mov.u32u32 r1.y, r0.x /"
                     "atomic.b.add.untyped.1d.u32.1.imm.base0 r1.x, r0.y, 2"),
            Words({100, 100, 101, 103}));
  EXPECT_EQ(evaluate("mov.u32u32 r1.y, -1 /"
                     "atomic.b.min.untyped.1d.s32.1.imm.base0 r1.x, r0.y, 2"),
            Words({106, ~0u, ~0u, ~0u}));
  // The new value comes before the one to compare with.
  info.compute.sharedBytes = 4;
  EXPECT_EQ(evaluate("stl.u32 l[r0.y], r0.y, 1 / add.u r2.x, r0.x, 2 /"
                     "mov.u32u32 r2.y, r0.x /"
                     "atomic.cmpxchg.untyped.1d.u32.1.l r1.x, l[r0.y], r2.x"),
            Words({0, 2, 2, 4}));
}

TEST_F(MemoryTest, UniformsAndPushConstants) {
  bind(2, DescriptorKind::UniformBuffer, {makeBuffer({1, 2, 3, 4, 5, 6})});
  EXPECT_EQ(evaluate("ldc.offset1.1.imm.base0 r1.x, r0.x, 2"),
            Words({2, 6, 0, 0}));
  std::string copy =
      "/ ldc.4.k.imm.base0 c[a1.x], 1, 2 / mov.u32u32 r1.x, c4.y";
  EXPECT_EQ(evaluate("mova1 a1.x, 16" + copy)[0], 6u);
  EXPECT_FAULT(run("mova1 a1.x, 4" + copy), "multiple of 4 vec4s");

  resources.pushConstants = {1, 0, 0, 0, 2, 0, 0, 0};
  info.consts.pushConstants = {PushConstantMode::PerStage, 1, 1, 0};
  EXPECT_EQ(evaluate("mov.u32u32 r1.x, c0.x")[0], 2u);
  info.consts.pushConstants = {PushConstantMode::Shared, 0, 2, 4 * 504};
  EXPECT_EQ(evaluate("mov.u32u32 r1.x, c504.y")[0], 2u);
  info.consts.pushConstants = {PushConstantMode::Preamble, 0, 2, 0};
  EXPECT_FAULT(run("mov.u32u32 r1.x, c0.y"), "no defined value");
  EXPECT_EQ(evaluate("stsc.u32 c[0], 0, 4 / mov.u32u32 r1.x, c0.y")[0], 2u);
}

TEST_F(MemoryTest, StorageImagesConvertTexels) {
  bind(2, DescriptorKind::StorageImage,
       {.image = makeImage("R8G8B8A8_UNORM", 2, {0xff00, 0, 0, 0})});
  std::string load = "ldib.b.typed.2d.f32.4.imm.base0 r0.w, r0.x, 2 /";
  EXPECT_EQ(evaluate(load), Words({bits(1), 0, 0, 0}));
  EXPECT_EQ(evaluate("(rpt3)mov.f32f32 r2.x, (7.0) /"
                     "stib.b.typed.2d.f32.4.imm.base0 r2.x, r0.x, 2 /" +
                     load),
            Words({bits(1), bits(1), 0, 0}));
}

TEST_F(MemoryTest, Textures) {
  Sampler sampler{.magFilter = Filter::Linear, .compareOp = CompareOp::Less};
  bind(2, DescriptorKind::CombinedImageSampler,
       {.image = makeImage("R32_SFLOAT", 2,
                           {bits(1), bits(2), bits(3), bits(4), bits(9)}, 2),
        .sampler = sampler});
  auto atCenter = [&](const std::string &code, float extra = 0) {
    return apply(code + ", s#3, t#2", bits(0.5), bits(0.5), bits(extra));
  };
  EXPECT_EQ(atCenter("saml.base0 (f32)(x)r1.x, r2.x, r2.z"), bits(2.5));
  EXPECT_EQ(atCenter("saml.base0 (f32)(x)r1.x, r2.x, r2.z", 1), bits(9));
  EXPECT_EQ(atCenter("saml.s.base0 (f32)(x)r1.x, r2.x, r0.y", 3.5), bits(0.25));
  EXPECT_EQ(atCenter("gather4r.base0 (f32)(x)r1.x, r2.x"), bits(3));
  EXPECT_EQ(atCenter("mov.f32f32 r3.x, (1.0) / (rpt2)mov.f32f32 r3.y, (0.0) /"
                     "samgq.base0 (f32)(x)r1.x, r2.x"),
            bits(9));
  EXPECT_EQ(evaluate("isaml.base0 (f32)(x)r1.x, r0.x, r0.y, s#0, t#2"),
            Words({bits(1), bits(2), 0, 0}));
  EXPECT_EQ(evaluate("getsize.base0 (u32)(x)r1.x, r0.x, t#2"),
            Words({2, 1, 0, 0}));
  EXPECT_EQ(evaluate("getinfo.base0 (u32)(z)r0.z, t#2")[0], 2u);
}

TEST_F(MemoryTest, A1HoldsADifferentIndexInEachGeneration) {
  bind(20, DescriptorKind::CombinedImageSampler,
       {.image = makeImage("R32_UINT", 1, {7}), .sampler = Sampler()});
  std::string sample = "/ saml.base0 (u32)(x)r1.x, r0.y, r0.y, ";
  EXPECT_EQ(evaluate("mova1 a1.x, 168" + sample + "t#20, a1.x")[0], 7u);
  gpu = "a630";
  EXPECT_EQ(evaluate("mova1 a1.x, 160" + sample + "s#21, a1.x")[0], 7u);
}
