//===- GraphicsTest.cpp - The stages of a draw ----------------------------===//

#include "Harness.h"

#include <bit>
#include <map>

using namespace adreno;
using namespace ir3::exec;
using llvm::StringRef;

namespace {

class GraphicsTest : public SimulatorTest {
protected:
  GraphicsTest();

  ProgramInfo &addStage(Stage stage) {
    ProgramInfo &added = stages[stage];
    added.stage = stage;
    added.footprint = 8;
    added.consts.constlen = 4;
    added.consts.primitiveParams = {8, 0};
    added.consts.primitiveMap = {1, 8};
    return added;
  }
  /// Starts a draw, with one piece of code for each stage.
  Executor &begin(const std::vector<std::string> &codes);
  /// Shades one quad, and returns the error or "".
  std::string shade(const std::string &code);
  /// The red of each pixel, which is r1.x, after `code`.
  Words getReds(StringRef code);

  std::map<Stage, ProgramInfo> stages;
  DrawInfo draw;
  std::unique_ptr<Executor> executor;
};

} // namespace

GraphicsTest::GraphicsTest() {
  addStage(Stage::Vertex);
  ProgramInfo &fragment = addStage(Stage::Fragment);
  fragment.systemValues = {{SystemValue::PerspectivePixel, {0}},
                           {SystemValue::FragCoordXY, {2}}};
  fragment.varyings = {{.mask = 1}, {.location = 1, .offset = 4, .flat = true}};
  fragment.outputs = {{.semantic = Semantic::Color, .reg = {4}, .mask = 1}};
}

Executor &GraphicsTest::begin(const std::vector<std::string> &codes) {
  std::vector<Program> programs;
  for (auto &[stage, stageInfo] : stages) {
    stageInfo.descriptors = info.descriptors;
    programs.push_back(makeProgram(gpu, stageInfo, codes[programs.size()]));
  }
  executor = llvm::cantFail(createSimulator(programs));
  llvm::cantFail(executor->beginDraw(resources, draw));
  return *executor;
}

std::string GraphicsTest::shade(const std::string &code) {
  return toString(begin({"end", code + "/end"}).shadeQuads(quad));
}

Words GraphicsTest::getReds(StringRef code) {
  EXPECT_EQ(shade(spaced(code)), "");
  return {quad.lanes[0].colors[0][0], quad.lanes[1].colors[0][0],
          quad.lanes[2].colors[0][0]};
}

TEST_F(GraphicsTest, Varyings) {
  EXPECT_EQ(getReds("bary.f (ei)r1.x, 0, r0.x"),
            Words({bits(1), bits(2), bits(5)}));
  EXPECT_EQ(getReds("flat.b r1.x, 4, 4"), Words(3, 77));
  EXPECT_EQ(getReds("mov.u32u32 r1.x, r0.z"), Words({40, 56, 40}));
  EXPECT_FAULT(shade("flat.b r1.x, 0, 0"), "not declared flat");
  EXPECT_FAULT(shade("bary.f r1.x, 1, r0.x"), "no varying is declared");
  EXPECT_FAULT(shade("bary.f (ei)r1.x, 0, r0.x / flat.b r1.y, 4, 4"),
               "after (ei)");
}

TEST_F(GraphicsTest, DerivativesNeedHelpers) {
  std::string square = "bary.f r2.x, 0, r0.x / mul.f r2.x, r2.x, r2.x /";
  std::string coarse = square + "dsy (f32)(x)r1.x, r2.x";
  std::string fine = square + "dsypp.1 (x)r1.x, r2.x / dsypp.1.p (x)r1.x, r2.x";
  EXPECT_FAULT(shade(spaced(coarse)), "has not asked for");
  stages[Stage::Fragment].fragment.helpers = HelperLanes::Coarse;
  EXPECT_EQ(getReds(coarse), Words(3, bits(24)));
  EXPECT_FAULT(shade(spaced("(eq)nop /" + coarse)), "have already ended");
  EXPECT_FAULT(shade(spaced(fine)), "has not asked for");
  stages[Stage::Fragment].fragment.helpers = HelperLanes::FullQuad;
  EXPECT_EQ(getReds(fine), Words({bits(24), bits(32), bits(24)}));
}

TEST_F(GraphicsTest, HelpersAndKilledLanesStoreNothing) {
  stages[Stage::Fragment].fragment.helpers = HelperLanes::Coarse;
  std::string code = "cmps.f.gt p0.x, r0.y, r0.x / kill p0.x /"
                     "mov.u32u32 r2.x, 0 / mov.u32u32 r1.y, 1 /"
                     "atomic.b.add.untyped.1d.u32.1.imm.base0 r1.x, r2.x, 0";
  EXPECT_FAULT(shade(spaced(code)), "not declared that it kills");
  stages[Stage::Fragment].fragment.hasKill = true;
  getReds(code);
  EXPECT_EQ(output.bytes[0], 2);
  EXPECT_FALSE(quad.lanes[1].killed);
  EXPECT_TRUE(quad.lanes[2].killed);
}

TEST_F(GraphicsTest, PrefetchesAndOutputsNeedSY) {
  bind(2, DescriptorKind::CombinedImageSampler,
       {.image = makeImage("R32_UINT", 1, {7}), .sampler = Sampler()});
  ProgramInfo &fragment = stages[Stage::Fragment];
  fragment.varyings[0].mask = 3;
  fragment.prefetches = {
      {.textureSlot = 2, .samplerSlot = 3, .reg = {4}, .mask = 1}};
  EXPECT_EQ(getReds("nop"), Words(3, 7));
  EXPECT_FAULT(shade("nop"), "wait for the result of a texture prefetch");
}

TEST_F(GraphicsTest, HalfColorsFollowTheAttachment) {
  stages[Stage::Fragment].outputs[0].reg = {8, true};
  std::string code = "mov.u16u16 hr2.x, 0xc000";
  EXPECT_EQ(getReds(code)[0], bits(-2));
  draw.signedColors = 1;
  EXPECT_EQ(getReds(code)[0], 0xffffc000);
}

TEST_F(GraphicsTest, InstanceIdExcludesTheBase) {
  ProgramInfo &vertex = stages[Stage::Vertex];
  vertex.systemValues = {{SystemValue::InstanceId, {0}}};
  vertex.attributes = {{.location = 3, .reg = {0}, .mask = 2}};
  vertex.consts.driverParams = {4, 12};
  vertex.outputs = {{.reg = {0}, .mask = 7}};
  draw.baseInstance = 10;
  VertexInput input{.instanceIndex = 12};
  input.attributes[3][1] = 5;
  Vertex result;
  llvm::cantFail(begin({"mov.u32u32 r0.z, c3.z / end", "end"})
                     .shadeVertices(input, result));
  EXPECT_EQ(result.slots[Vertex::Location0], Texel({2, 5, 10, 0}));
}

/// Sets r2.x to the address of vertex r2.y, given the primitive in r2.x.
static const std::string locateVertex =
    "mul.s24 r2.x, r2.x, c0.x / mad.s24 r2.x, c0.y, r2.y, r2.x /";

/// A vertex shader that stores its index as the x of its position.
static std::string makeProducer(ProgramInfo &vertex, Stage next,
                                SystemValue header, const std::string &store) {
  vertex.chainsTo = next;
  vertex.systemValues = {{header, {0}}, {SystemValue::VertexIndex, {4}}};
  vertex.memoryOutputs = {{Semantic::Position, 0, 4}};
  vertex.memoryOutputDwords = 2;
  return spaced("and.b r2.x, r0.x, 63 / shr.b r2.y, r0.x, 6 /" + locateVertex +
                store + ".u32 l[r2.x+4], r1.x, 1");
}

TEST_F(GraphicsTest, GeometryLanesEachKeepOneVertex) {
  std::string producer = makeProducer(stages[Stage::Vertex], Stage::Geometry,
                                      SystemValue::GeometryHeader, "stlw");
  ProgramInfo &geometry = addStage(Stage::Geometry);
  geometry.geometry = {.inputVertices = 2, .maxVertices = 3};
  geometry.systemValues = {{SystemValue::GeometryHeader, {0}}};
  geometry.outputs = {
      {.semantic = Semantic::Position, .reg = {4}, .mask = 1},
      {.semantic = Semantic::VertexFlags, .reg = {5}, .mask = 1}};
  // Emits the two vertices in reverse.
  std::string consumer = spaced(
      "shr.b r3.x, r0.x, 16 / cmps.u.ge p0.x, r3.x, 2 / kill p0.x /"
      "and.b r2.x, r0.x, 63 / cmps.u.eq r2.y, r3.x, 0 / shl.b r1.y, r2.y, 2 /" +
      locateVertex +
      "add.u r2.x, r2.x, c2.x / ldlw.u32 r1.x, l[r2.x], 1 / end");
  std::vector<VertexInput> inputs = {{10}, {11}, {12}, {13}};
  std::vector<EmittedVertex> emitted;
  auto amplify = [&](const std::string &last) {
    return toString(begin({producer + last + "/chmask/chsh", consumer, "end"})
                        .shadePrimitives(inputs, 2, 0, emitted));
  };
  ASSERT_EQ(amplify("nop"), "");
  Words positions, starts;
  for (const EmittedVertex &vertex : emitted) {
    positions.push_back(vertex.vertex.slots[Vertex::Position][0]);
    starts.push_back(vertex.startsStrip);
  }
  EXPECT_EQ(positions, Words({11, 10, 13, 12}));
  EXPECT_EQ(starts, Words({1, 0, 1, 0}));
  EXPECT_FAULT(amplify("mov.u32u32 r0.x, 0"), "to be kept in r0.x");
}

TEST_F(GraphicsTest, TessellationGoesThroughMemory) {
  draw.patchControlPoints = 1;
  std::string producer = makeProducer(stages[Stage::Vertex], Stage::TessControl,
                                      SystemValue::TessControlHeader, "stl");
  stages[Stage::Vertex].systemValues.push_back(
      {SystemValue::RelativePatchId, {1}});
  ProgramInfo &control = addStage(Stage::TessControl);
  control.tessellation = {.domain = TessDomain::Isolines, .outputVertices = 1};
  control.systemValues = {{SystemValue::TessControlHeader, {0}},
                          {SystemValue::RelativePatchId, {1}}};
  control.memoryOutputDwords = 1;
  ProgramInfo &evaluation = addStage(Stage::TessEval);
  evaluation.systemValues = {{SystemValue::RelativePatchId, {1}},
                             {SystemValue::TessCoord, {5}}};
  evaluation.outputs = {{.reg = {4}, .mask = 3}};

  std::string addresses = "(rpt3)mov.u32u32 r3.x, (r)c1.x /"
                          "shl.b r4.x, r0.y, 2 / mul.s24 r4.y, r0.y, 12 /";
  Executor &simulator = begin(
      {producer + "chmask / chsh",
       spaced("bar / shr.b r2.x, r0.x, 16 / mov.u32u32 r2.y, 0 /" +
              locateVertex + addresses +
              "ldl.u32 r1.x, l[r2.x+4], 1 / cov.u32f32 r1.y, r1.x /"
              "stg.a.u32 g[r3.x+r4.x+0], r1.x, 1 /"
              "stg.a.u32 g[r3.z+r4.y+8], r1.y, 1 / end"),
       spaced(addresses + "ldg.a.u32 r1.x, g[r3.x+r4.x+0], 1 / end"), "end"});
  std::vector<VertexInput> inputs = {{10}, {11}};
  std::array<TessLevels, 2> levels;
  ASSERT_EQ(toString(simulator.shadePatches(inputs, 0, levels)), "");
  EXPECT_EQ(levels[1].outer[1], 11);
  Vertex result;
  ASSERT_EQ(toString(simulator.shadeDomainPoints(DomainPoint{1, 0.25}, result)),
            "");
  EXPECT_EQ(result.slots[Vertex::Location0], Texel({11, bits(0.25), 0, 0}));
}
