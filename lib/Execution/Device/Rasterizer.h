//===- Rasterizer.h - From primitives to shaded quads ---------------------===//

#ifndef IR3_LIB_EXECUTION_DEVICE_RASTERIZER_H
#define IR3_LIB_EXECUTION_DEVICE_RASTERIZER_H

#include "OutputMerger.h"

#include <deque>

namespace ir3::exec {

class Rasterizer {
public:
  Rasterizer(Executor &executor, const GraphicsInfo &info,
             const GraphicsState &state, const Framebuffer &framebuffer,
             uint32_t view);

  /// Takes a point, a line or a triangle, and copies its vertices. Without a
  /// `primitiveId`, the vertices keep their own.
  llvm::Error add(llvm::ArrayRef<const Vertex *> vertices,
                  std::optional<uint32_t> primitiveId);
  /// Shades and merges the quads that are waiting.
  llvm::Error flush();

private:
  /// A point of the primitive: its clip-space position, then the weights of
  /// vertices 1 and 2. Every member is linear along an edge.
  struct ClipPoint {
    double x, y, z, w, i, j;
  };
  /// The same in the framebuffer, where `i` and `j` are divided by w.
  struct ScreenPoint {
    double x, y, depth, inverseW, i, j;
  };
  using ClipPolygon = llvm::SmallVector<ClipPoint, 8>;
  using ScreenPolygon = llvm::SmallVector<ScreenPoint, 8>;

  /// What waiting quads point to.
  struct Source {
    std::array<Vertex, 3> vertices;
    std::deque<RasterPrimitive> pieces;
  };

  /// Pixels from `left` and `top` up to but without `right` and `bottom`.
  struct Bounds {
    int64_t left, top, right, bottom;
  };

  const Viewport &getViewport() const { return viewports[viewportIndex]; }
  Bounds getViewportBounds() const;
  float getDistance(unsigned vertex, unsigned index) const;
  bool isCulled(unsigned vertexCount) const;
  ClipPolygon clip(unsigned vertexCount) const;
  ScreenPoint project(const ClipPoint &point) const;
  void applyDepthBias(ScreenPolygon &polygon) const;

  llvm::Error drawPoint(const ScreenPoint &center, bool isSprite);
  llvm::Error drawLine(const ScreenPoint &from, const ScreenPoint &to);
  llvm::Error drawPolygon(ScreenPolygon polygon);
  llvm::Error fill(llvm::ArrayRef<ScreenPoint> polygon, Bounds bounds);
  llvm::Error scanTriangle(const RasterPrimitive &primitive,
                           std::array<ScreenPoint, 3> corners, Bounds bounds);
  void addQuad(const RasterPrimitive &primitive, uint32_t x, uint32_t y,
               const std::array<uint32_t, 4> &coverage);
  llvm::Error shadeWaitingQuads();

  Executor &executor;
  GraphicsInfo info;
  const GraphicsState &state;
  const Framebuffer &framebuffer;
  uint32_t view;
  /// Never empty.
  std::vector<Viewport> viewports;
  OutputMerger merger;
  Bounds framebufferBounds;

  /// The last is the primitive being drawn.
  std::deque<Source> sources;
  bool frontFacing = true;
  uint32_t layer = 0, viewportIndex = 0;
  std::vector<Quad> quads;
};

} // namespace ir3::exec

#endif // IR3_LIB_EXECUTION_DEVICE_RASTERIZER_H
