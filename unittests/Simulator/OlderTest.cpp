//===- OlderTest.cpp - What differs on a3xx to a5xx -----------------------===//

#include "Harness.h"

#include <bit>
#include <cstring>

using namespace adreno;
using namespace ir3::exec;
using llvm::StringRef;

namespace {

/// `g[0]` is the output buffer. r3.x and r3.y are 0, to start with.
class OlderTest : public SimulatorTest {
protected:
  OlderTest() {
    info.descriptors.clear();
    info.systemValues.pop_back();
    info.halfFootprint = 2;
    info.slots.storage = {{}};
    use("a530");
  }

  void use(StringRef name) {
    gpu = name;
    info.waveSize = cantFail(lookupGPU(name)).threadSizeBase;
  }
  /// Binds `descriptor` at binding 1, in place of what was there.
  void provide(Descriptor descriptor) {
    resources.bindings.resize(1);
    resources.bindings.push_back(
        {.binding = 1, .elements = {std::move(descriptor)}});
  }

  /// Runs `code` and stores r1.x. Returns the error, or "".
  std::string compute(const std::string &code) {
    return runRaw(spaced("(rpt1)mov.u32u32 r3.x, 0 /" + code +
                         "/ shl.b r7.x, r0.x, 2 / mov.u32u32 r7.y, 0 /" +
                         (gpu == "a430" ? "add.u r7.x, r7.x, c448.x /" : "") +
                         "stgb.untyped.4d.u32.1 g[0], r1.x, r0.x, r7.x"));
  }
  Words getResults(const std::string &code) {
    EXPECT_EQ(compute(code), "") << code;
    Words words(4);
    std::memcpy(words.data(), output.bytes.data(), 4 * words.size());
    return words;
  }

  /// Runs `code` on one vertex, with the floats `inputs` from r2.x on. Gives
  /// r1.x, or 0 after setting `fault`.
  uint32_t shade(const std::string &code, ir3::exec::Vec4 inputs = {}) {
    ProgramInfo stage = info;
    stage.stage = Stage::Vertex;
    stage.slots.storage.clear();
    stage.systemValues = {{SystemValue::VertexId, {0}}};
    stage.attributes = {{.reg = {8}}};
    stage.outputs = {{.reg = {4}, .mask = 1}};
    std::unique_ptr<Executor> executor =
        llvm::cantFail(createSimulator(makeProgram(
            gpu, stage, spaced("(rpt1)mov.u32u32 r3.x, 0 /" + code) + "end")));
    llvm::cantFail(executor->beginDraw(resources, {.baseVertex = 10}));
    VertexInput input{.vertexIndex = 12};
    input.attributes[0] = std::bit_cast<Texel>(inputs);
    Vertex result;
    fault = toString(executor->shadeVertices(input, result));
    return fault.empty() ? result.slots[Vertex::Location0][0] : 0;
  }

  void provideTexture(const ImageView &image) {
    provide({.image = image, .sampler = Sampler()});
    info.slots.textures = {{.slot = 2, .binding = 1}};
    info.slots.samplers = {{.slot = 3, .binding = 1}};
  }

  std::string fault;
};

} // namespace

TEST_F(OlderTest, HalvesHaveAFileOfTheirOwn) {
  EXPECT_EQ(getResults("mov.u16u16 hr0.x, 7 / mov.u16u16 hr0.y, 9 /"
                       "cov.u16u32 r1.x, hr0.y / add.u r1.x, r1.x, r0.x"),
            Words({9, 10, 11, 12}));
  EXPECT_FAULT(compute("cov.u16u32 r1.x, hr0.x"), "hr0.x, which is unwritten");
  EXPECT_FAULT(compute("mova a0.x, 8 / mov.u16u16 hr<a0.x>, 0"),
               "outside the footprint");
}

TEST_F(OlderTest, OnlyMesaMayForgetTheDelayOfAHalf) {
  std::string code =
      "mov.u16u16 hr0.y, 0 / rcp r0.x, r0.y / mov.u16u16 hr1.x, hr0.y";
  EXPECT_FAULT(runRaw(code), "stale read of hr0.y");
  profile = HazardProfile::Mesa243;
  EXPECT_EQ(runRaw(code), "");
}

TEST_F(OlderTest, ABufferAccessGivesItsPlaceTwice) {
  provide({makeBuffer({5, 6, 7})});
  info.slots.storage.push_back({.slot = 1, .binding = 1});
  std::string offset = "shl.b r3.x, r0.x, 2 /";
  std::string load = "ldgb.untyped.4d.u32.1 r1.x, g[1], r3.x, ";
  EXPECT_EQ(getResults(offset + load + "r0.x"), Words({5, 6, 7, 0}));
  EXPECT_FAULT(compute(load + "r0.x"),
               "lane 1 gives the byte offset 0, but the dword index 1");
  EXPECT_FAULT(compute(offset + load + "0"), "byte offset 4, but");
  EXPECT_FAULT(compute("mov.u32u32 r3.y, 1 /" + load + "0"), "high word");
  EXPECT_FAULT(compute("stgb.untyped.4d.u32.1 g[1], r0.x, 1, r3.x"),
               "byte offset 0, but");
  EXPECT_FAULT(
      compute("atomic.s.add.untyped.4d.u32.1.g r1.x, g[1], r0.x, r0.x, r3.x"),
      "byte offset 0, but");
  EXPECT_FAULT(compute("ldib.typed.1d.u32.1 r1.x, g[1], r3.x, 0"),
               "does not suit a buffer");
  EXPECT_FAULT(compute("ldgb.untyped.4d.u32.1 r1.x, g[2], r3.x, 0"),
               "holds nothing");

  std::string wrapped = "mov.u32u32 r2.x, 0x40000000 /" + load + "r2.x";
  EXPECT_FAULT(compute(wrapped), "dword index 1073741824");
  profile = HazardProfile::Mesa243;
  EXPECT_EQ(getResults(wrapped), Words(4, 5));

  use("a430");
  EXPECT_FAULT(compute(offset + load + "r0.x"), "gives the byte offset");
  EXPECT_EQ(getResults(offset + "add.u r3.x, r3.x, c449.x /" + load + "r0.x"),
            Words({5, 6, 7, 0}));
  EXPECT_FAULT(compute("mov.u32u32 r1.x, c449.y"), "no defined value");
  EXPECT_FAULT(compute("mov.u32u32 r1.x, c450.x"), "beyond constlen");
}

TEST_F(OlderTest, CompareAndSwapTakesTheNewValueFirst) {
  provide({makeBuffer({1})});
  info.slots.storage.push_back({.slot = 1, .binding = 1});
  EXPECT_EQ(
      getResults(
          "mov.u32u32 r2.x, 9 / mov.u32u32 r2.y, r0.x /"
          "atomic.s.cmpxchg.untyped.4d.u32.1.g r1.x, g[1], r2.x, r3.y, r3.x"),
      Words({1, 1, 9, 9}));
}

TEST_F(OlderTest, BufferSizesComeInHalves) {
  provide({makeBuffer(Words(0x10003))});
  info.slots.storage.push_back({.slot = 1, .binding = 1});
  EXPECT_EQ(getResults("resinfo.u32.2d r1.x, g[1]")[0], 12u);
  EXPECT_EQ(getResults("resinfo.u32.2d r0.w, g[1]")[0], 4u);
  use("a430");
  EXPECT_EQ(getResults("resinfo.u32.2d r1.x, g[1]")[0], 3u);
  EXPECT_EQ(getResults("resinfo.u32.2d r0.w, g[1]")[0], 1u);
}

TEST_F(OlderTest, AnImageAccessGivesItsPlaceTwice) {
  provide({.image = makeImage("R32_UINT", 2, {5, 6, 7, 8})});
  info.slots.storage.push_back({.slot = 1, .binding = 1, .pitchesOffset = 4});
  std::string at = "and.b r2.x, r0.x, 1 / shr.b r2.y, r0.x, 1 /";
  std::string offset =
      at + "mul.s24 r3.x, r2.x, c1.x / mad.s24 r3.x, c1.y, r2.y, r3.x /";
  std::string load = "ldib.typed.2d.u32.1 r1.x, g[1], r3.x, r2.x";
  EXPECT_EQ(getResults(offset + load), Words({5, 6, 7, 8}));
  EXPECT_FAULT(compute(at + "shl.b r3.x, r0.x, 2 /" + load),
               "lane 2 gives the offset 8, but texel (0, 1, 0) is at byte 128");
  EXPECT_FAULT(compute(at + "stib.typed.2d.u32.1 g[1], r0.x, r2.x, r3.x"),
               "is at byte 4");
  std::string add = ".2d.u32.1.g r1.x, g[1], r0.x, r2.x, r3.x";
  EXPECT_FAULT(compute(offset + "atomic.s.add.typed" + add), "is at dword 1");
  EXPECT_FAULT(compute(offset + "atomic.s.add.untyped" + add), "does not suit");
  EXPECT_EQ(
      getResults(offset + "shr.b r3.x, r3.x, 2 / atomic.s.add.typed" + add),
      Words({5, 6, 7, 8}));

  use("a430");
  offset =
      at +
      "mad.s24 r3.x, c449.w, r2.x, c449.x / mad.s24 r3.x, c449.y, r2.y, r3.x /";
  load = "ldgb.typed.2d.u32.1 r1.x, g[1], r3.x, r2.x";
  EXPECT_EQ(getResults(offset + "atomic.s.add.untyped" + add + "/" + load),
            Words({5, 8, 11, 14}));
  provide({.image = makeImage("R8G8B8A8_UINT", 2, Words(4))});
  EXPECT_FAULT(compute(offset + load), "does not suit an image of format");
}

TEST_F(OlderTest, UniformsComeFromTheDriverOrThroughAnAddress) {
  Words words(32);
  words[16] = 7;
  provide({makeBuffer(words)});
  resources.pushConstants = {3, 0, 0, 0};
  info.slots.uniformBuffers = {{.slot = 1, .binding = 1}};
  info.consts.pushConstantsUbo = 0;
  info.consts.uboRanges = {{false, 0, 1, 64, 64, 16, true}};
  info.consts.uboAddresses = {4, 0};
  EXPECT_EQ(getResults("mov.u32u32 r1.x, c4.x")[0], 7u);
  std::string load = "/ ldg.u32 r1.x, g[r2.x";
  std::string base = "(rpt1)mov.u32u32 r2.x, (r)c0.z";
  EXPECT_EQ(getResults("(rpt1)mov.u32u32 r2.x, (r)c0.x" + load + "], 1")[0],
            3u);
  EXPECT_EQ(getResults(base + load + "+64], 1")[0], 7u);
  EXPECT_FAULT(compute(base + load + "+128], 1"), "in no buffer");
  EXPECT_FAULT(compute(base + "/ stg.u32 g[r2.x], r0.x, 1"), "in no buffer");
  // The carry is dropped.
  EXPECT_FAULT(compute(base + "/ add.u r2.x, r2.x, 64" + load + "], 1"),
               "in no buffer");
  use("a430");
  EXPECT_EQ(getResults("add.u r2.x, c0.y, 64" + load + "], 1")[0], 7u);
}

TEST_F(OlderTest, TheWorkgroupIdIsAParameterOnA4xx) {
  groups = 3;
  info.consts.driverParams = {16, 16};
  EXPECT_EQ(getResults("mov.u32u32 r1.x, c7.x")[0], 0u);
  use("a430");
  EXPECT_EQ(getResults("mov.u32u32 r1.x, c7.x")[0], 2u);
}

TEST_F(OlderTest, LanesCannotRejoinAtTheEndOnA5xx) {
  std::string code = spaced("cmps.u.eq p0.x, r0.x, 1") + "br p0.x, #2 / nop /";
  EXPECT_EQ(runRaw(code + "(jp)nop"), "");
  EXPECT_FAULT(runRaw(code + "(jp)end"), "(jp) has no effect");
  use("a430");
  EXPECT_EQ(runRaw(code + "(jp)end"), "");
}

TEST_F(OlderTest, TheVertexIdLacksItsBase) {
  EXPECT_EQ(shade("mov.u32u32 r1.x, r0.x"), 2u);
}

TEST_F(OlderTest, TexturesOfA3xx) {
  Words texels(16 + 4 + 1);
  for (auto [index, texel] : llvm::enumerate(texels))
    texel = index;
  provideTexture(makeImage("R32_UINT", 4, texels, 3));
  std::string units = ", s#3, t#2";
  std::string fetch = "mov.u32u32 r2.x, 1 / mov.u32u32 r2.y, 1 / isaml "
                      "(u32)(x)r1.x, r2.x, r2.x" +
                      units;
  std::string levels = "getinfo (u32)(z)r0.z, t#2";
  std::string layers = "getsize (u32)(w)r0.y, r3.x, t#2";
  EXPECT_EQ(shade(fetch), 19u);
  EXPECT_EQ(shade(levels), 3u);
  EXPECT_EQ(shade(layers), 1u);

  use("a330");
  EXPECT_EQ(shade(fetch), 16u);
  EXPECT_EQ(shade(levels), 2u);
  EXPECT_EQ(
      shade("(rpt2)mov.u32u32 r2.x, 1 / isaml.o (u32)(x)r1.x, r3.x, r2.x" +
            units),
      0u);
  EXPECT_FAULT(fault, "offset above level 0");
  EXPECT_EQ(shade(layers), 0u);
  EXPECT_EQ(fault, "");
  EXPECT_EQ(shade("saml.p (u32)(x)r1.x, r2.x, r3.x" + units, {7, 3, 8}), 7u);
  shade("saml (f32)(x)r1.x, r2.x, r3.x" + units);
  EXPECT_FAULT(fault, "needs an integer type");
  shade("saml (u32)(x)r1.x, r2.x, r3.x, s#2, t#2");
  EXPECT_FAULT(fault, "needs a sampler");
}

TEST_F(OlderTest, OnlyA3xxRoundsALayer) {
  ImageView image = makeImage("R32_UINT", 1, {5, 6});
  image.levels[0].depth = 2;
  provideTexture(image);
  std::string code = "saml.a (u32)(x)r1.x, r2.x, r3.x, s#3, t#2";
  EXPECT_EQ(shade(code, {0, 0, 0.75}), 5u);
  use("a330");
  EXPECT_EQ(shade(code, {0, 0, 0.75}), 6u);
}

TEST_F(OlderTest, A4xxGathersSmallIntegersAsUnorm) {
  provideTexture(makeImage("R8G8B8A8_UINT", 1, {51}));
  EXPECT_EQ(shade("gather4r (u32)(x)r1.x, r2.x, s#3, t#2"), 51u);
  use("a430");
  EXPECT_EQ(shade("gather4r (f32)(x)r1.x, r2.x, s#3, t#2"), bits(0.2f));
}
