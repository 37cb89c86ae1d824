//===- DrawTest.cpp - The rasterizer and the tessellator ------------------===//

#include "Execution/Device/Draw.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>

using namespace ir3::exec;
using llvm::ArrayRef;
using llvm::Error;
using llvm::MutableArrayRef;
using Domain = ir3::TessDomain;
using Spacing = ir3::TessSpacing;

constexpr uint32_t size = 32;

namespace {

/// Attribute 0 is the position, and a patch's domain fills the framebuffer.
/// Each fragment adds 1 to red if it faces front and to green if not, and its
/// two perspective barycentrics to blue and alpha.
class DrawTest : public testing::Test, Executor {
protected:
  DrawTest() {
    info.fragment = {.colorMask = 1};
    state.blend = true;
    state.color = state.alpha = {BlendFactor::One, BlendFactor::One};
  }

  void render(Topology topology, std::vector<Vec4> positions) {
    pixels.assign(size * size, {});
    domainPoints.clear();
    Format format = *Format::parse("R32G32B32A32_SFLOAT");
    auto getBytes = [](std::vector<Vec4> &values) {
      return MutableArrayRef(reinterpret_cast<uint8_t *>(values.data()),
                             values.size() * sizeof(Vec4));
    };
    Framebuffer framebuffer{size, size};
    framebuffer.colors[0] = {
        format, ImageDim::Dim2D, {{getBytes(pixels).data(), size, size}}};
    llvm::cantFail(draw(*this, {}, state, framebuffer,
                        {{topology, 0, uint32_t(positions.size())},
                         {{0, format, getBytes(positions), sizeof(Vec4)}}}));
  }

  void renderPatch() { render(Topology::PatchList, std::vector<Vec4>(3)); }

  long count(float front, float back) const {
    return llvm::count_if(pixels, [&](const Vec4 &pixel) {
      return pixel[0] == front && pixel[1] == back;
    });
  }

  GraphicsInfo info;
  GraphicsState state;
  TessLevels levels;
  std::vector<Vec4> pixels;
  std::vector<DomainPoint> domainPoints;

private:
  Error dispatch(const Resources &, std::array<uint32_t, 3>) override {
    return ir3::unsupported("compute");
  }
  llvm::Expected<GraphicsInfo> beginDraw(const Resources &,
                                         const DrawInfo &) override {
    return info;
  }
  Error shadeVertices(ArrayRef<VertexInput> inputs,
                      MutableArrayRef<Vertex> outputs) override {
    for (auto [input, output] : llvm::zip_equal(inputs, outputs))
      output.slots[Vertex::Position] = input.attributes[0];
    return Error::success();
  }
  Error shadePatches(ArrayRef<VertexInput>, uint32_t,
                     MutableArrayRef<TessLevels> outputs) override {
    llvm::fill(outputs, levels);
    return Error::success();
  }
  Error shadeDomainPoints(ArrayRef<DomainPoint> points,
                          MutableArrayRef<Vertex> outputs) override {
    llvm::append_range(domainPoints, points);
    for (auto [point, output] : llvm::zip_equal(points, outputs))
      output.slots[Vertex::Position] =
          std::bit_cast<Texel>(Vec4{2 * point.u - 1, 2 * point.v - 1, 0, 1});
    return Error::success();
  }
  Error shadePrimitives(ArrayRef<VertexInput>, unsigned, uint32_t,
                        std::vector<EmittedVertex> &) override {
    return ir3::unsupported("geometry shaders");
  }
  Error shadePrimitives(ArrayRef<DomainPoint>, unsigned,
                        std::vector<EmittedVertex> &) override {
    return ir3::unsupported("geometry shaders");
  }
  Error shadeQuads(MutableArrayRef<Quad> quads) override {
    for (Quad &quad : quads) {
      bool front = quad.primitive->frontFacing;
      for (Fragment &lane : quad.lanes)
        lane.colors[0] = std::bit_cast<Texel>(Vec4{float(front), float(!front),
                                                   lane.center.perspective[0],
                                                   lane.center.perspective[1]});
    }
    return Error::success();
  }
};

} // namespace

TEST_F(DrawTest, AFanCoversEachPixelOnce) {
  std::mt19937 random(1);
  auto between = [&](int low, int high) {
    return float(low + int(random() % (high - low + 1)));
  };
  for (int trial = 0; trial < 100; ++trial) {
    // The hub is at a pixel's centre, and the rim may be far out of sight.
    float reach = trial % 2 ? 1 : 1000;
    auto at = [&](float x, float y) {
      float w = between(1, 4);
      return Vec4{x * w, y * w, 0, w};
    };
    auto onCentre = [&] { return (2 * between(-15, 15) + 1) / size; };
    render(Topology::TriangleFan,
           {at(onCentre(), onCentre()), at(-reach, -reach), at(-reach, reach),
            at(onCentre(), reach), at(reach, reach), at(reach, -reach),
            at(-reach, -reach)});
    ASSERT_EQ(count(1, 0), size * size) << "trial " << trial;
  }
}

TEST_F(DrawTest, CullsByWinding) {
  std::vector<Vec4> clockwise = {{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}};
  render(Topology::TriangleList, clockwise);
  EXPECT_EQ(count(0, 1), size * size);
  state.cullBack = true;
  render(Topology::TriangleList, clockwise);
  EXPECT_EQ(count(0, 0), size * size);
}

TEST_F(DrawTest, InterpolatesThroughAVertexBehindTheEye) {
  render(Topology::TriangleList, {{-4, 1, 1, 2}, {4, 1, 1, 2}, {0, 1, -1, -1}});
  // The triangle lies in y = 1, so a pixel at height h sees w = 1 / h.
  constexpr unsigned row = 25;
  float w = 1 / ((row + 0.5f) * 2 / size - 1);
  EXPECT_NEAR(pixels[row * size + size / 2][3], (2 - w) / 3, 1e-6);
  EXPECT_EQ(count(0, 0), size * size * 3 / 4);
}

TEST_F(DrawTest, DrawsLinesAndPoints) {
  float centre = 1.0f / size;
  render(Topology::LineList, {{-9, centre, 0, 1}, {0, centre, 0, 1}});
  EXPECT_EQ(count(1, 0), size / 2);
  render(Topology::PointList, {{centre, centre, 0, 1}, {0, 0, 2, 1}});
  EXPECT_EQ(count(1, 0), 1);
}

TEST_F(DrawTest, TessellationTilesTheDomainAndKeepsItsWinding) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 120; ++trial) {
    bool quads = trial % 2, clockwise = trial % 5 == 0;
    info.tessellation = {quads ? Domain::Quads : Domain::Triangles,
                         Spacing(trial % 3), clockwise};
    for (float &level : llvm::concat<float>(levels.outer, levels.inner))
      level = 0.5f + float(random() % 24) / 4;
    // The viewport is not square, so no centre is on the long edge.
    state.viewports = {{0, 0, size, size / 2.0f}};
    renderPatch();
    long covered = size * size / (quads ? 2 : 4);
    ASSERT_EQ(count(!clockwise, clockwise), covered) << "trial " << trial;
    ASSERT_EQ(count(0, 0), size * size - covered) << "trial " << trial;
  }
}

TEST_F(DrawTest, TessellationMakesTheSpecifiedPoints) {
  auto countPoints = [&](Domain domain, Spacing spacing, TessLevels given) {
    info.tessellation = {domain, spacing};
    levels = given;
    renderPatch();
    return int(domainPoints.size());
  };
  EXPECT_EQ(countPoints(Domain::Triangles, Spacing::Equal, {{1, 1, 1}, {1}}),
            3);
  EXPECT_EQ(countPoints(Domain::Triangles, Spacing::Equal, {{1, 1, 2}, {1}}),
            5);
  EXPECT_EQ(countPoints(Domain::Triangles, Spacing::Equal, {{4, 4, 4}, {4}}),
            12 + 6 + 1);
  EXPECT_EQ(countPoints(Domain::Quads, Spacing::FractionalOdd,
                        {{2, 2, 2, 2}, {2, 4}}),
            12 + 2 * 4);
  EXPECT_EQ(countPoints(Domain::Isolines, Spacing::FractionalEven, {{3, 3}}),
            3 * 5);
  EXPECT_EQ(countPoints(Domain::Quads, Spacing::Equal, {{1, 1, 1, 0}}), 0);
}
