//===- MemoryTest.cpp - Bifrost's loads, stores, atomics and textures -----===//

#include "Harness.h"

using namespace ir3;
using namespace ir3::bifrost;
using namespace ir3::exec;

using BifrostMemory = BifrostTest;

static const std::string fourTimesId =
    "*LSHIFT_OR.i32 r8:t0, r0, #0, 0x00000002 /";

TEST_F(BifrostMemory, WideAndNarrowAccesses) {
  std::string fill = "+STORE.i128 t1, u0.w0, u0.w1, @r2 / +MOV.i32 t1, u0.w0;"
                     "+IADD.s32 r8:t1, t1, 0x00000003 /";
  EXPECT_EQ(apply(fill + "+LOAD.i8.w0.zext t1, r8, r7, @r1", 0x84030201),
            0x84u);
  EXPECT_EQ(apply(fill + "+LOAD.i32 t1, r8, r7, @r1", 0x04030201, 0x08070605),
            0x07060504u);
  EXPECT_FAULT(run("+LOAD.i48 t1, r6, r7, @r0 / +STORE.i32 t1, r6, r7, @r1"),
               "the stored value is undefined");
  // The buffer straddles a multiple of 2^32.
  EXPECT_FAULT(
      run("+IADD.s32 r6:t1, r6, 0x00000100 / +LOAD.i32 t1, r6, r7, @r1"),
      "which is in no buffer");
}

TEST_F(BifrostMemory, UniformBuffers) {
  ResourceRef buffer =
      bind(DescriptorKind::UniformBuffer, {makeBuffer({5, 6})});
  addToTable(info.uniformBuffers, {ResourceSpace::Set});
  addToTable(info.uniformBuffers, buffer);
  const char *load = "+LOAD.i32.ubo t1, r2, r3, @r1";
  EXPECT_EQ(apply(load, 4, 1), 6u);
  EXPECT_EQ(
      apply(load, 2 * descriptor_field::size + descriptor_field::bufferBytes),
      8u);
  EXPECT_FAULT(run("+LOAD.i32.ubo t1, r2, 0x00000002, @r1"), "has no entry 2");

  info.pushed.push_back({6, 2, buffer, 4});
  EXPECT_EQ(apply("+MOV.i32 r1:t1, u3.w0", 0), 6u);
  EXPECT_FAULT(run("+MOV.i32 r1:t1, u3.w1 / +STORE.i32 t1, r6, r7, @r1"),
               "a uniform that its buffer lacks");
  info.robustBufferAccess = true;
  EXPECT_EQ(apply("+MOV.i32 r1:t1, u3.w1", 0), 0u);
}

TEST_F(BifrostMemory, PrivateMemoryIsEachLanesOwn) {
  info.privateBytes = 8;
  EXPECT_EQ(evaluate("+STORE.i32.tl t1, 0x00000004, 0x00000000, @r0 /"
                     "+LOAD.i32.tl t1, 0x00000004, 0x00000000, @r1"),
            Words({0, 1, 2, 3}));
  EXPECT_FAULT(run("+LOAD.i32.tl t1, #0.x, #0.x, @r1 /"
                   "+STORE.i32 t1, r6, r7, @r1"),
               "holds no defined value");
  EXPECT_FAULT(run("+LOAD.i96.tl t1, #0.x, #0.x, @r1"),
               "beyond the 8 bytes of private memory");
}

TEST_F(BifrostMemory, WarpsMeetAtABarrier) {
  info.hasBarrier = true;
  info.compute.workgroupSize = {12, 1, 1};
  info.compute.sharedBytes = 48;
  std::string write = fourTimesId + "+STORE.i32.wls t1, r8, #0.x, @r0 /";
  std::string read = "+LOAD.i32.wls t1, 0x0000002c, 0x00000000, @r1";
  EXPECT_EQ(evaluate(write + "[ds(7) nbb dwb(7)] +BARRIER t1 /" + read),
            Words(12, 11));
  EXPECT_FAULT(run(write + read + "/ +STORE.i32 t1, r6, r7, @r1"),
               "holds no defined value");
}

TEST_F(BifrostMemory, Atomics) {
  info.compute.sharedBytes = 4;
  std::string add = "+STORE.i32.wls t1, #0.x, #0.x, @r2 /"
                    "*SEG_ADD.wls r8:t0, #0 & +SEG_ADD.wls r9:t1, #0.x;"
                    "+MOV.i32 r10:t1, r0 /"
                    "*ATOM_C_RETURN.i32.aadd t0, r8, r9, r0 &"
                    "+ATOM_CX t1, r8, r9, r0, @r10 /";
  apply("*MOV.i32 r1:t0, #0", 100);
  EXPECT_EQ(evaluate(add + "*ATOM_POST.i32.aadd r1:t0, r10, r11"),
            Words({100, 100, 101, 103}));
  EXPECT_EQ(evaluate(add + "+MOV.i32 r1:t1, r10"), Words(4, 100));
  EXPECT_EQ(evaluate(add + "+LOAD.i32.wls t1, #0.x, #0.x, @r1"), Words(4, 106));
  // Only the first lane finds what it expects.
  EXPECT_EQ(evaluate("+STORE.i32.wls t1, #0.x, #0.x, @r2 /"
                     "+MOV.i32 r1:t1, 0x00000007 /"
                     "+ACMPXCHG.i32.wls t1, #0.x, #0.x, @r1"),
            Words({100, 7, 7, 7}));
  EXPECT_FAULT(run("*ATOM_C_RETURN.i32.aadd t0, r6, r7, r0 &"
                   "+ATOM_CX t1, r6, r7, r0, @r2"),
               "its staging register differ");
}

TEST_F(BifrostMemory, Images) {
  addToTable(info.images,
             bind(DescriptorKind::StorageImage,
                  {.image = makeImage("R32_UINT", 2, {1, 2, 3, 4})}));
  std::string load = "+LD_ATTR_TEX.u32 t1, r0, #0.x, #0.x, @r1";
  EXPECT_EQ(evaluate(load), Words({1, 2, 0, 0}));
  EXPECT_EQ(evaluate("*DTSEL_IMM.attribute_1 t0, r0 &"
                     "+LEA_ATTR_TEX.u32 t1, t, #0.x, #0.x, @r8 /"
                     "+IADD.s32 r1:t1, r0, 0x00000009 /"
                     "+ST_CVT t1, r8, r9, r10, @r1 /" +
                     load),
            Words({9, 10, 0, 0}));
  EXPECT_FAULT(run("+LD_ATTR_TEX.u32 t1, r0, #0.x, r0, @r1"),
               "the index differs between lanes");
  EXPECT_FAULT(run("+LEA_ATTR_TEX.u32 t1, r0, #0.x, #0.x, @r8"), "DTSEL_IMM");
}

TEST_F(BifrostMemory, Textures) {
  ResourceRef both = bind(
      DescriptorKind::CombinedImageSampler,
      {.image = makeImage("R32_SFLOAT", 2,
                          {bits(1), bits(2), bits(3), bits(4), bits(9)}, 2),
       .sampler = Sampler()});
  addToTable(info.textures, both);
  addToTable(info.samplers, both);
  uint32_t low = bits(0.25), high = bits(0.75), middle = bits(0.5);
  EXPECT_EQ(
      apply("+TEXS_2D.f32 t1, r2, r3, texture_index:0, sampler_index:0, @r1",
            high, low),
      bits(2));
  EXPECT_EQ(
      apply("+TEXS_2D.f16 t1, r2, r3, texture_index:0, sampler_index:0, @r1",
            low, high),
      0x4200u);
  auto texc = [](const std::string &descriptor) {
    return "+MOV.i32 r1:t1, r4 / +TEXC t1, r2, r3, " + descriptor + ", @r1";
  };
  EXPECT_EQ(apply(texc("0xf4487800"), low, low, 0x100), bits(9));
  EXPECT_EQ(apply(texc("0xf4186800"), 1, 1, 0), bits(4));
  // A gather starts with Vulkan's last component.
  EXPECT_EQ(apply(texc("0xf4486800"), middle, middle, 0), bits(1));
  EXPECT_FAULT(run(texc("0x14487800")), "asks for is not known");
  EXPECT_FAULT(run(texc("0xf4487810")), "texture 1 is not bound");
}

TEST_F(BifrostMemory, Cubes) {
  ImageView cube = makeImage(
      "R32_SFLOAT", 1, {bits(0), bits(1), bits(2), bits(3), bits(4), bits(5)});
  cube.dim = ImageDim::Cube;
  cube.levels[0].depth = 6;
  ResourceRef both = bind(DescriptorKind::CombinedImageSampler,
                          {.image = cube, .sampler = Sampler()});
  addToTable(info.textures, both);
  addToTable(info.samplers, both);
  auto onMinusY = [&](const std::string &code) {
    return apply("*CUBEFACE1 t0, r2, r3, r4 & +CUBEFACE2 r8:t1, t /" + code,
                 bits(1), bits(-4), bits(2));
  };
  EXPECT_EQ(onMinusY("+CUBE_SSEL r1:t1, r4, r2, r8"), bits(1));
  EXPECT_EQ(onMinusY("+CUBE_TSEL r1:t1, r3, r4, r8"), bits(-2));
  EXPECT_EQ(onMinusY("+TEXS_CUBE.f32 t1, 0x3f000000, 0x3f000000, r8,"
                     " sampler_index:0, texture_index:0, @r1"),
            bits(3));
}
