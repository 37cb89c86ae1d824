//===- Rasterizer.cpp - From primitives to shaded quads -------------------===//
//
// A primitive is clipped to a polygon whose corners remember their weights in
// the original, so no varying is touched. Lines and points widen to rectangles.
// Coverage comes from edge functions on a grid of 1/256 pixel with the top-left
// rule, which gives a sample on a shared edge to exactly one triangle.
//
//===----------------------------------------------------------------------===//

#include "Rasterizer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <bit>
#include <cmath>

using namespace ir3::exec;
using llvm::Error;

constexpr int64_t subpixels = 256;
/// How many viewports away a corner may lie before it is clipped. It keeps the
/// edge functions within 64 bits.
constexpr double guardBand = 32;
constexpr float maxPointSize = 4092;
constexpr unsigned distanceCount = 8;
/// Whole waves of any size, and few enough to stay in the cache.
constexpr size_t quadsPerBatch = 128;
constexpr size_t primitivesPerBatch = 256;

static std::vector<Viewport> getViewports(const GraphicsState &state,
                                          const Framebuffer &framebuffer) {
  if (!state.viewports.empty())
    return state.viewports;
  return {{0, 0, float(framebuffer.width), float(framebuffer.height)}};
}

Rasterizer::Rasterizer(Executor &executor, const GraphicsInfo &info,
                       const GraphicsState &state,
                       const Framebuffer &framebuffer, uint32_t view)
    : executor(executor), info(info), state(state), framebuffer(framebuffer),
      view(view), viewports(getViewports(state, framebuffer)),
      merger(state, framebuffer, viewports,
             info.fragment.value_or(FragmentInfo())),
      framebufferBounds{0, 0, framebuffer.width, framebuffer.height} {}

/// The pixels whose centres the viewport holds. Its height may be negative.
Rasterizer::Bounds Rasterizer::getViewportBounds() const {
  auto getSpan = [](float start, float size, int64_t limit) {
    auto toPixel = [&](float edge) {
      return std::clamp<int64_t>(std::ceil(edge - 0.5f), 0, limit);
    };
    return std::minmax({toPixel(start), toPixel(start + size)});
  };
  const Viewport &viewport = getViewport();
  auto [left, right] = getSpan(viewport.x, viewport.width, framebuffer.width);
  auto [top, bottom] = getSpan(viewport.y, viewport.height, framebuffer.height);
  return {left, top, right, bottom};
}

static Vec4 getFloats(const Vertex &vertex, unsigned slot) {
  return std::bit_cast<Vec4>(vertex.slots[slot]);
}

float Rasterizer::getDistance(unsigned vertex, unsigned index) const {
  return getFloats(sources.back().vertices[vertex],
                   Vertex::Distances0 + index / 4)[index % 4];
}

bool Rasterizer::isCulled(unsigned vertexCount) const {
  for (unsigned index = 0; index < distanceCount; ++index)
    if ((info.cullMask >> index & 1) &&
        llvm::all_of(llvm::seq(vertexCount), [&](unsigned vertex) {
          return getDistance(vertex, index) < 0;
        }))
      return true;
  return false;
}

Rasterizer::ClipPolygon Rasterizer::clip(unsigned vertexCount) const {
  ClipPolygon polygon;
  for (unsigned index = 0; index < vertexCount; ++index) {
    auto [x, y, z, w] =
        getFloats(sources.back().vertices[index], Vertex::Position);
    if (!std::isfinite(double(x) + y + z + w))
      return {};
    polygon.push_back({x, y, z, w, double(index == 1), double(index == 2)});
  }

  // Keeps the part where `distance` is not negative.
  auto cut = [&](llvm::function_ref<double(const ClipPoint &)> distance) {
    ClipPolygon kept;
    for (auto [index, from] : llvm::enumerate(polygon)) {
      const ClipPoint &to = polygon[(index + 1) % polygon.size()];
      bool fromInside = distance(from) >= 0;
      if (fromInside)
        kept.push_back(from);
      bool closesLine = vertexCount < 3 && index + 1 == polygon.size();
      if (closesLine || fromInside == (distance(to) >= 0))
        continue;
      // Both triangles of an edge work from its inner end, and so agree.
      const ClipPoint &a = fromInside ? from : to, &b = fromInside ? to : from;
      double t = distance(a) / (distance(a) - distance(b));
      t = std::isnan(t) ? 0 : t;
      kept.push_back({std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t),
                      std::lerp(a.z, b.z, t), std::lerp(a.w, b.w, t),
                      std::lerp(a.i, b.i, t), std::lerp(a.j, b.j, t)});
    }
    polygon = std::move(kept);
  };

  // Only filled triangles can leave the viewport's edges to the scissor.
  double reach = vertexCount == 3 && state.polygonMode == PolygonMode::Fill
                     ? guardBand
                     : 1;
  for (double sign : {-1, 1}) {
    cut([&](const ClipPoint &p) { return reach * p.w + sign * p.x; });
    cut([&](const ClipPoint &p) { return reach * p.w + sign * p.y; });
  }
  if (!state.depth.clamp) {
    cut([](const ClipPoint &p) { return p.z; });
    cut([](const ClipPoint &p) { return p.w - p.z; });
  }
  for (unsigned index = 0; index < distanceCount; ++index)
    if (info.clipMask >> index & 1)
      cut([&](const ClipPoint &p) {
        return (1 - p.i - p.j) * getDistance(0, index) +
               p.i * getDistance(1, index) + p.j * getDistance(2, index);
      });
  // What is left has w > 0, unless it touches the eye.
  llvm::erase_if(polygon, [](const ClipPoint &p) {
    return !(std::abs(p.x) + std::abs(p.y) < 4 * guardBand * p.w);
  });
  return polygon;
}

Rasterizer::ScreenPoint Rasterizer::project(const ClipPoint &point) const {
  const Viewport &viewport = getViewport();
  double inverseW = 1 / point.w;
  return {viewport.x + (point.x * inverseW + 1) * viewport.width / 2,
          viewport.y + (point.y * inverseW + 1) * viewport.height / 2,
          viewport.minDepth +
              point.z * inverseW * (viewport.maxDepth - viewport.minDepth),
          inverseW,
          point.i * inverseW,
          point.j * inverseW};
}

Error Rasterizer::add(llvm::ArrayRef<const Vertex *> vertices,
                      std::optional<uint32_t> primitiveId) {
  if (state.rasterizerDiscard || (!info.fragment && !framebuffer.depthStencil))
    return Error::success();
  if (sources.size() == primitivesPerBatch)
    if (Error error = flush())
      return error;

  for (auto [index, copy] : llvm::enumerate(sources.emplace_back().vertices)) {
    copy = *vertices[index < vertices.size() ? index : 0];
    if (primitiveId)
      copy.slots[Vertex::PrimitiveId][0] = *primitiveId;
  }
  if (isCulled(vertices.size()))
    return Error::success();
  // Vulkan leaves open where a layer or a viewport that does not exist is.
  const auto &slots = vertices[0]->slots;
  layer = std::min(state.viewMask ? view : slots[Vertex::Layer][0],
                   framebuffer.layers - 1);
  viewportIndex = slots[Vertex::ViewportIndex][0];
  if (viewportIndex >= viewports.size())
    viewportIndex = 0;

  ScreenPolygon polygon;
  for (const ClipPoint &point : clip(vertices.size()))
    polygon.push_back(project(point));
  if (polygon.size() < vertices.size())
    return Error::success();

  frontFacing = true;
  if (vertices.size() == 1)
    return drawPoint(polygon[0], /*isSprite=*/true);
  if (vertices.size() == 2)
    return drawLine(polygon[0], polygon[1]);
  return drawPolygon(std::move(polygon));
}

Error Rasterizer::drawPoint(const ScreenPoint &center, bool isSprite) {
  std::array<Vertex, 3> &vertices = sources.back().vertices;
  float size =
      info.writesPointSize ? getFloats(vertices[0], Vertex::PointSize)[0] : 1;
  size = size > 1 ? std::min(size, maxPointSize) : 1;

  // A sprite's vertices are the same but for the point coordinate.
  if (isSprite) {
    vertices[1].slots[Vertex::PointCoord] = std::bit_cast<Texel>(Vec4{1, 0});
    vertices[2].slots[Vertex::PointCoord] = std::bit_cast<Texel>(Vec4{0, 1});
  }
  ScreenPolygon square;
  for (auto [s, t] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
    ScreenPoint &corner = square.emplace_back(center);
    corner.x += (s - 0.5) * size;
    corner.y += (t - 0.5) * size;
    if (isSprite) {
      corner.i = s * center.inverseW;
      corner.j = t * center.inverseW;
    }
  }
  return fill(square, framebufferBounds);
}

Error Rasterizer::drawLine(const ScreenPoint &from, const ScreenPoint &to) {
  double length = std::hypot(to.x - from.x, to.y - from.y);
  if (length == 0)
    return Error::success();
  double scale = std::clamp(state.lineWidth, 1.0f, maxPointSize) / 2 / length;
  auto shift = [&](ScreenPoint end, double side) {
    end.x -= side * scale * (to.y - from.y);
    end.y += side * scale * (to.x - from.x);
    return end;
  };
  return fill({shift(from, 1), shift(to, 1), shift(to, -1), shift(from, -1)},
              framebufferBounds);
}

/// Twice the area, positive if the corners run clockwise in the framebuffer.
template <typename Point>
static auto getArea(const Point &a, const Point &b, const Point &c) {
  return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

/// The plane of `member` over a convex polygon, relative to its first corner.
/// It is fitted to the largest triangle of the fan, for precision.
template <typename Point>
static RasterPrimitive::Plane fitPlane(llvm::ArrayRef<Point> polygon,
                                       double Point::*member) {
  const Point &a = polygon[0];
  RasterPrimitive::Plane plane{0, 0, a.*member};
  double largest = 0;
  for (size_t index = 1; index + 1 < polygon.size(); ++index) {
    const Point &b = polygon[index], &c = polygon[index + 1];
    double area = getArea(a, b, c);
    if (std::abs(area) <= largest)
      continue;
    largest = std::abs(area);
    double toB = b.*member - a.*member, toC = c.*member - a.*member;
    plane.dx = (toB * (c.y - a.y) - toC * (b.y - a.y)) / area;
    plane.dy = (toC * (b.x - a.x) - toB * (c.x - a.x)) / area;
  }
  return plane;
}

void Rasterizer::applyDepthBias(ScreenPolygon &polygon) const {
  const DepthState &depth = state.depth;
  RasterPrimitive::Plane plane =
      fitPlane<ScreenPoint>(polygon, &ScreenPoint::depth);
  double deepest = 0;
  for (const ScreenPoint &corner : polygon)
    deepest = std::max(deepest, corner.depth);
  double bias =
      depth.biasSlope * std::max(std::abs(plane.dx), std::abs(plane.dy)) +
      depth.biasConstant * merger.getDepthResolution(deepest);
  if (depth.biasClamp != 0 && bias / depth.biasClamp > 1)
    bias = depth.biasClamp;
  for (ScreenPoint &corner : polygon)
    corner.depth += bias;
}

Error Rasterizer::drawPolygon(ScreenPolygon polygon) {
  double area = 0;
  for (size_t index = 1; index + 1 < polygon.size(); ++index)
    area += getArea(polygon[0], polygon[index], polygon[index + 1]);
  frontFacing = state.frontIsClockwise ? area > 0 : area < 0;
  if (frontFacing ? state.cullFront : state.cullBack)
    return Error::success();
  if (state.depth.bias)
    applyDepthBias(polygon);

  if (state.polygonMode == PolygonMode::Fill)
    return fill(polygon, getViewportBounds());
  for (auto [index, corner] : llvm::enumerate(polygon))
    if (Error error =
            state.polygonMode == PolygonMode::Point
                ? drawPoint(corner, /*isSprite=*/false)
                : drawLine(corner, polygon[(index + 1) % polygon.size()]))
      return error;
  return Error::success();
}

Error Rasterizer::fill(llvm::ArrayRef<ScreenPoint> polygon, Bounds bounds) {
  Source &source = sources.back();
  RasterPrimitive &primitive = source.pieces.emplace_back();
  for (auto [index, vertex] : llvm::enumerate(source.vertices)) {
    primitive.vertices[index] = &vertex;
    if (index != 0)
      primitive.w[index - 1] = getFloats(vertex, Vertex::Position)[3];
  }
  primitive.frontFacing = frontFacing;
  primitive.layer = layer;
  primitive.view = view;
  primitive.viewport = viewportIndex;
  primitive.origin = {polygon[0].x, polygon[0].y};
  primitive.iOverW = fitPlane(polygon, &ScreenPoint::i);
  primitive.jOverW = fitPlane(polygon, &ScreenPoint::j);
  primitive.inverseW = fitPlane(polygon, &ScreenPoint::inverseW);
  primitive.depth = fitPlane(polygon, &ScreenPoint::depth);

  for (size_t index = 1; index + 1 < polygon.size(); ++index)
    if (Error error = scanTriangle(
            primitive, {polygon[0], polygon[index], polygon[index + 1]},
            bounds))
      return error;
  return Error::success();
}

namespace {

struct GridPoint {
  int64_t x, y;
};

/// An edge of a clockwise triangle.
struct Edge {
  Edge(GridPoint from, GridPoint to)
      : from(from), to(to),
        ownsBoundary(to.y < from.y || (to.y == from.y && to.x > from.x)) {}

  bool admits(GridPoint point) const {
    return getArea(from, to, point) + ownsBoundary > 0;
  }

  GridPoint from, to;
  /// It is a left edge or the top one.
  bool ownsBoundary;
};

} // namespace

static GridPoint snap(double x, double y) {
  return {std::llrint(x * subpixels), std::llrint(y * subpixels)};
}

Error Rasterizer::scanTriangle(const RasterPrimitive &primitive,
                               std::array<ScreenPoint, 3> corners,
                               Bounds bounds) {
  GridPoint a = snap(corners[0].x, corners[0].y),
            b = snap(corners[1].x, corners[1].y),
            c = snap(corners[2].x, corners[2].y);
  int64_t area = getArea(a, b, c);
  if (area == 0)
    return Error::success();
  if (area < 0)
    std::swap(b, c);
  const Edge ab(a, b), bc(b, c), ca(c, a);

  auto [left, right] = std::minmax({a.x, b.x, c.x});
  auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  bounds = {std::max(bounds.left, left / subpixels),
            std::max(bounds.top, top / subpixels),
            std::min(bounds.right, right / subpixels + 1),
            std::min(bounds.bottom, bottom / subpixels + 1)};

  llvm::SmallVector<GridPoint, 8> samples;
  for (unsigned sample = 0; sample < framebuffer.samples; ++sample) {
    auto [x, y] = getSamplePosition(framebuffer.samples, sample);
    samples.push_back(snap(x, y));
  }
  auto getCoverage = [&](int64_t x, int64_t y) {
    uint32_t coverage = 0;
    if (x < bounds.left || x >= bounds.right || y < bounds.top ||
        y >= bounds.bottom)
      return coverage;
    for (size_t sample = 0; sample < samples.size(); ++sample) {
      GridPoint point{x * subpixels + samples[sample].x,
                      y * subpixels + samples[sample].y};
      if (ab.admits(point) && bc.admits(point) && ca.admits(point))
        coverage |= 1 << sample;
    }
    return coverage;
  };

  for (int64_t y = bounds.top & ~1; y < bounds.bottom; y += 2) {
    for (int64_t x = bounds.left & ~1; x < bounds.right; x += 2) {
      addQuad(primitive, x, y,
              {getCoverage(x, y), getCoverage(x + 1, y), getCoverage(x, y + 1),
               getCoverage(x + 1, y + 1)});
      if (quads.size() >= quadsPerBatch)
        if (Error error = shadeWaitingQuads())
          return error;
    }
  }
  return Error::success();
}

void Rasterizer::addQuad(const RasterPrimitive &primitive, uint32_t x,
                         uint32_t y, const std::array<uint32_t, 4> &coverage) {
  uint32_t anyLane = coverage[0] | coverage[1] | coverage[2] | coverage[3];
  bool perSample = info.fragment && info.fragment->perSample;
  for (unsigned pass = 0; pass < (perSample ? framebuffer.samples : 1);
       ++pass) {
    uint32_t shaded = perSample ? 1 << pass : ~0u;
    if (!(anyLane & shaded))
      continue;
    Quad &quad = quads.emplace_back(
        Quad{&primitive, x, y, uint8_t(framebuffer.samples), uint8_t(pass)});
    for (auto [lane, fragment] : llvm::enumerate(quad.lanes)) {
      fragment.coverage = coverage[lane] & shaded;
      fragment.center = quad.atOffset(lane, 0, 0);
    }
    if (!merger.testEarly(quad))
      quads.pop_back();
  }
}

Error Rasterizer::shadeWaitingQuads() {
  if (info.fragment && !quads.empty())
    if (Error error = executor.shadeQuads(quads))
      return error;
  for (const Quad &quad : quads)
    merger.merge(quad);
  quads.clear();
  return Error::success();
}

Error Rasterizer::flush() {
  Error error = shadeWaitingQuads();
  sources.clear();
  return error;
}
