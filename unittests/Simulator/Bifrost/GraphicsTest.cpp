//===- GraphicsTest.cpp - The stages of a draw on a Bifrost ---------------===//

#include "Harness.h"

using namespace ir3;
using namespace ir3::bifrost;
using namespace ir3::exec;

namespace {

class BifrostGraphics : public BifrostTest {
protected:
  BifrostGraphics() {
    vertex.info.stage = Stage::Vertex;
    vertex.info.vertex.attributes = 1;
    vertex.info.pushed = {
        {0, 6, {ResourceSpace::DriverBlock}, driver_block::viewportScale}};
    info.stage = Stage::Fragment;
    info.varyings = {{.format = VaryingFormat::Float32, .components = 2},
                     {.location = 1, .components = 1}};
    info.fragment.colorTypes[0] = ColorType::Float32;
    info.fragment.firstClauseWaits = 0xc0;
  }

  /// Starts a draw, and returns the error or "".
  std::string begin(const Program &fragment) {
    llvm::Error error =
        createSimulator({vertex, fragment}, options).moveInto(executor);
    return toString(error ? std::move(error)
                          : executor->beginDraw(resources, {}).takeError());
  }
  /// Shades the quad, and returns the error or "".
  std::string shade(const std::string &code) {
    Program fragment = program;
    addEntry(fragment, entry, code);
    std::string error = begin(fragment);
    return error.empty() ? toString(executor->shadeQuads(quad)) : error;
  }
  /// The red of each covered pixel, which is r0, after `code`.
  Words getReds(const std::string &code) {
    EXPECT_EQ(shade(code + "/" + test + "/" + blend), "") << code;
    return {quad.lanes[0].colors[0][0], quad.lanes[1].colors[0][0],
            quad.lanes[2].colors[0][0]};
  }
  /// Shades a vertex whose attribute is (2, 4, 1, 4).
  std::string shadeVertex() {
    VertexInput input;
    input.attributes[0] = {bits(2), bits(4), bits(1), bits(4)};
    std::string error = begin(program);
    return error.empty() ? toString(executor->shadeVertices(input, shaded))
                         : error;
  }

  const std::string test = "+ATEST r60:t1, r60, r3, @r60";
  const std::string blend = "[ds(0) eos] +BLEND r48:t1, r60, "
                            "blend_descriptor_0.x, blend_descriptor_0.y, @r0";
  const std::string interpolate =
      "+LD_VAR_IMM.v2.store.f32.center t1, #0.x, index:0, @r0";
  const std::string attribute =
      "+LD_ATTR_IMM.f32.v4 t1, r61, r62, attribute_index:0, @r0 /";

  Program vertex{"g52"};
  std::unique_ptr<Executor> executor;
  Vertex shaded;
};

} // namespace

TEST_F(BifrostGraphics, Varyings) {
  Words plane = {bits(1), bits(2), bits(5)};
  EXPECT_EQ(getReds(interpolate), plane);
  EXPECT_EQ(getReds("+LD_VAR_FLAT_IMM.u32 t1, index:1, @r0"), Words(3, 77));
  EXPECT_EQ(getReds("+MOV.i32 r0:t1, r59"), Words({2, 3, 0x10002}));
  EXPECT_FAULT(shade("+LD_VAR_FLAT_IMM.u32 t1, index:2, @r0"),
               "lacks varying 2");
  EXPECT_FAULT(shade("+LD_VAR_IMM.store.f32.center t1, #0.x, index:1, @r0"),
               "not declared as floats");
  info.fragment.messagePreloads = {{.components = 1}};
  EXPECT_EQ(getReds("*NOP t0"), plane);
}

TEST_F(BifrostGraphics, OutputsHaveAnOrder) {
  EXPECT_FAULT(shade("*NOP t0"), "ends without ATEST");
  EXPECT_FAULT(shade(blend), "ATEST must come first");
  EXPECT_FAULT(shade(test + "/" + test), "only once");
  EXPECT_FAULT(shade(test + "/" + blend.substr(blend.find('+'))),
               "a blend shader must return to offset");
  EXPECT_FAULT(shade("+ATEST r60:t1, r60, #0.x, @r60"), "atest_datum");
  info.fragment.firstClauseWaits = 0;
  EXPECT_FAULT(shade(test), "a wait for slot 6");
  EXPECT_FAULT(shade("[ds(0) nbb dwb(6)] *NOP t0 / [ds(0) nbb dwb(0)]" + test +
                     "/" + blend),
               "a wait for slot 7");
}

TEST_F(BifrostGraphics, DiscardDepthAndCoverage) {
  std::string discard = interpolate + "/ +DISCARD.f32.gt t1, r0, 0x40400000 /";
  EXPECT_FAULT(shade(discard + test), "cannot discard");
  info.fragment.canDiscard = true;
  EXPECT_EQ(shade(discard + test), "");
  EXPECT_FALSE(quad.lanes[1].killed);
  EXPECT_TRUE(quad.lanes[2].killed);

  std::string depth =
      interpolate + "/" + test + "/ +ZS_EMIT.z t1, r0, #0.x, r60, @r60";
  EXPECT_FAULT(shade(depth), "says otherwise of depth");
  info.fragment.writesDepth = true;
  EXPECT_EQ(shade(depth), "");
  EXPECT_EQ(quad.lanes[1].depth, 2);

  std::string uncover = "*MOV.i32 r60:t0, #0 /" + test;
  EXPECT_FAULT(shade(uncover), "leaves its coverage alone");
  info.fragment.writesCoverage = true;
  EXPECT_EQ(shade(uncover), "");
  EXPECT_EQ(quad.lanes[0].sampleMask, 0u);
}

TEST_F(BifrostGraphics, HelperLanes) {
  ResourceRef both =
      bind(DescriptorKind::CombinedImageSampler,
           {.image = makeImage("R32_SFLOAT", 2, {0, 0, 0, 0, bits(9)}, 2),
            .sampler = Sampler()});
  addToTable(info.textures, both);
  addToTable(info.samplers, both);
  std::string sample = "+TEXS_2D.f32.skip.computed_lod t1, r0, r1,"
                       " texture_index:0, sampler_index:0, @r0";
  std::string fromLast = "+CLPER.i32.subgroup4.zero r0:t1, r0, 0x00000003";
  EXPECT_FAULT(shade(interpolate + "/" + sample), "has not asked for");
  info.fragment.needsHelpers = true;
  EXPECT_EQ(getReds(interpolate + "/" + sample), Words(3, bits(9)));
  EXPECT_EQ(getReds(interpolate + "/" + fromLast), Words(3, bits(6)));
  EXPECT_EQ(getReds(interpolate + "/" + sample + "/" + fromLast),
            Words(3, 0xdeadbeef));
  EXPECT_FAULT(shade("[ds(0) nbb td dwb(0)]" + interpolate + "/" + fromLast),
               "an earlier td has ended them");
}

TEST_F(BifrostGraphics, PositionsAreStoredInTheWindow) {
  std::string divide = attribute + "+FRCP.f32 r3:t1, r3 /", viewport;
  for (const auto &[reg, scale, offset] :
       {std::array<std::string, 3>{"r0", "u0.w0", "u1.w1"},
        {"r1", "u0.w1", "u2.w0"},
        {"r2", "u1.w0", "u2.w1"}}) {
    divide += "*FMA.f32 " + reg + ":t0, " + reg + ", r3, #0.neg /";
    viewport += "+MOV.i32 t1, " + offset + "; *FMA.f32 " + reg + ":t0, " + reg +
                ", " + scale + ", t1 /";
  }
  std::string store = "+ST_CVT.v4 t1, r58, r59, 0x0105e000, @r0";
  entry.role = EntryRole::Position;
  addEntry(vertex, entry, divide + viewport + store);
  EXPECT_EQ(shadeVertex(), "");
  EXPECT_EQ(shaded.slots[Vertex::Position],
            Texel({bits(2), bits(4), bits(1), bits(4)}));

  vertex.info.entries.clear();
  addEntry(vertex, entry, divide + store);
  EXPECT_FAULT(shadeVertex(), "does not follow the viewport");
}

TEST_F(BifrostGraphics, TheFragmentShaderChoosesTheFormat) {
  vertex.info.varyings = {{}};
  addEntry(vertex, entry,
           "+MOV.i32 r0:t1, 0x3f800001 /"
           "+LEA_ATTR_IMM.auto t1, r61, r62, attribute_index:0, @r4 /"
           "+ST_CVT t1, r4, r5, r6, @r0");
  EXPECT_EQ(shadeVertex(), "");
  EXPECT_EQ(shaded.slots[Vertex::Location0][0], bits(1) + 1);
  info.varyings[0].format = VaryingFormat::Float16;
  EXPECT_EQ(shadeVertex(), "");
  EXPECT_EQ(shaded.slots[Vertex::Location0][0], bits(1));

  info.varyings[0].noPerspective = true;
  EXPECT_FAULT(shadeVertex(), "whether location 0 has perspective");
  vertex.info.vertex.clipMask = 1;
  EXPECT_FAULT(shadeVertex(), "clip distances");
}
