//===- GraphicsState.h - The settings of the fixed functions --------------===//
//
// Enumerations are in Vulkan's order.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_GRAPHICSSTATE_H
#define IR3_EXECUTION_DEVICE_GRAPHICSSTATE_H

#include "Execution/Device/Sampler.h"

namespace ir3::exec {

enum class Topology : uint8_t {
  PointList,
  LineList,
  LineStrip,
  TriangleList,
  TriangleStrip,
  TriangleFan,
  LineListWithAdjacency,
  LineStripWithAdjacency,
  TriangleListWithAdjacency,
  TriangleStripWithAdjacency,
  PatchList,
};

enum class PolygonMode : uint8_t { Fill, Line, Point };

enum class StencilOp : uint8_t {
  Keep,
  Zero,
  Replace,
  IncrementAndClamp,
  DecrementAndClamp,
  Invert,
  IncrementAndWrap,
  DecrementAndWrap,
};

enum class BlendFactor : uint8_t {
  Zero,
  One,
  SrcColor,
  OneMinusSrcColor,
  DstColor,
  OneMinusDstColor,
  SrcAlpha,
  OneMinusSrcAlpha,
  DstAlpha,
  OneMinusDstAlpha,
  ConstantColor,
  OneMinusConstantColor,
  ConstantAlpha,
  OneMinusConstantAlpha,
  SrcAlphaSaturate,
  Src1Color,
  OneMinusSrc1Color,
  Src1Alpha,
  OneMinusSrc1Alpha,
};

enum class BlendOp : uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

/// The most pixels in a row or column of a framebuffer or viewport.
constexpr uint32_t maxFramebufferSize = 16384;
constexpr uint32_t maxPatchControlPoints = 32;
constexpr uint32_t maxViewports = 16;
constexpr uint32_t maxViews = 16;

struct Viewport {
  float x = 0, y = 0, width = 0, height = 0;
  float minDepth = 0, maxDepth = 1;
};

struct DepthState {
  bool test = false, write = false, clamp = false;
  CompareOp compareOp = CompareOp::Always;
  bool boundsTest = false;
  float minBound = 0, maxBound = 0;
  bool bias = false;
  float biasConstant = 0, biasClamp = 0, biasSlope = 0;
};

struct StencilFace {
  StencilOp failOp = StencilOp::Keep;
  StencilOp passOp = StencilOp::Keep;
  StencilOp depthFailOp = StencilOp::Keep;
  CompareOp compareOp = CompareOp::Always;
  uint8_t compareMask = 0xff, writeMask = 0xff, reference = 0;
};

struct BlendEquation {
  BlendFactor source = BlendFactor::One;
  BlendFactor destination = BlendFactor::Zero;
  BlendOp op = BlendOp::Add;
};

struct GraphicsState {
  bool primitiveRestart = false;
  uint32_t patchControlPoints = 3;

  /// Not 0 for multiview: view n is drawn, to layer n, if bit n is set.
  uint32_t viewMask = 0;
  /// None is the whole framebuffer. A primitive that names a viewport past the
  /// last gets the first.
  std::vector<Viewport> viewports;
  bool rasterizerDiscard = false;
  PolygonMode polygonMode = PolygonMode::Fill;
  bool cullFront = false, cullBack = false, frontIsClockwise = false;
  float lineWidth = 1;

  DepthState depth;
  bool stencilTest = false;
  StencilFace front, back;

  /// These hold for every colour attachment. The blend constants are zero.
  bool blend = false;
  BlendEquation color, alpha;
  bool logicOp = false;
  /// A VkLogicOp, which is the operation's truth table.
  uint8_t logicTable = 0;
  uint8_t colorWriteMask = 0xf;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_GRAPHICSSTATE_H
