//===- OutputMerger.cpp - Depth, stencil and blending ---------------------===//

#include "OutputMerger.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace ir3::exec;

OutputMerger::OutputMerger(const GraphicsState &state,
                           const Framebuffer &framebuffer,
                           llvm::ArrayRef<Viewport> viewports,
                           const FragmentInfo &shader)
    : state(state), framebuffer(framebuffer), viewports(viewports),
      shader(shader) {
  if (!framebuffer.depthStencil)
    return;
  const Format &format = framebuffer.depthStencil->format;
  depthChannel = format.find(Channel::Depth);
  if (state.stencilTest)
    stencilChannel = format.find(Channel::Stencil);
}

double OutputMerger::getDepthResolution(double depth) const {
  if (!depthChannel)
    return 0;
  if (depthChannel->encoding == Encoding::UNorm)
    return std::ldexp(1.0, -depthChannel->bits);
  return std::nextafter(float(depth), INFINITY) - float(depth);
}

static uint8_t applyStencilOp(StencilOp op, uint8_t value, uint8_t reference) {
  switch (op) {
  case StencilOp::Keep:
    return value;
  case StencilOp::Zero:
    return 0;
  case StencilOp::Replace:
    return reference;
  case StencilOp::IncrementAndClamp:
    return value + (value != UINT8_MAX);
  case StencilOp::DecrementAndClamp:
    return value - (value != 0);
  case StencilOp::Invert:
    return ~value;
  case StencilOp::IncrementAndWrap:
    return value + 1;
  case StencilOp::DecrementAndWrap:
    return value - 1;
  }
  llvm_unreachable("unknown stencil operation");
}

bool OutputMerger::testSample(uint8_t *texel, float depth,
                              const StencilFace &face) const {
  const DepthState &settings = state.depth;
  bool depthPasses = true;
  if (depthChannel) {
    auto stored = std::bit_cast<float>(depthChannel->decode(texel));
    if (settings.boundsTest &&
        (stored < settings.minBound || stored > settings.maxBound))
      return false;
    // The comparison is at the attachment's precision.
    std::array<uint8_t, sizeof(uint64_t)> rounded = {};
    depthChannel->encode(rounded.data(), std::bit_cast<uint32_t>(depth));
    depthPasses =
        !settings.test ||
        compare(settings.compareOp,
                std::bit_cast<float>(depthChannel->decode(rounded.data())),
                stored);
  }

  if (stencilChannel) {
    uint8_t old = stencilChannel->readBits(texel);
    bool passes = compare(face.compareOp, face.reference & face.compareMask,
                          old & face.compareMask);
    uint8_t updated = applyStencilOp(!passes       ? face.failOp
                                     : depthPasses ? face.passOp
                                                   : face.depthFailOp,
                                     old, face.reference);
    stencilChannel->writeBits(texel, (updated & face.writeMask) |
                                         (old & ~face.writeMask));
    if (!passes)
      return false;
  }

  if (depthPasses && depthChannel && settings.test && settings.write)
    depthChannel->encode(texel, std::bit_cast<uint32_t>(depth));
  return depthPasses;
}

static TexelCoord getCoord(const Quad &quad, unsigned lane, unsigned sample) {
  return {int32_t(quad.x + lane % 2), int32_t(quad.y + lane / 2),
          int32_t(quad.primitive->layer), 0, int32_t(sample)};
}

uint32_t OutputMerger::test(const Quad &quad, unsigned lane, uint32_t coverage,
                            bool shaded) const {
  if (!framebuffer.depthStencil)
    return coverage;
  const Fragment &fragment = quad.lanes[lane];
  StencilFace face = quad.primitive->frontFacing ? state.front : state.back;
  if (shaded && shader.writesStencilReference)
    face.reference = fragment.stencilReference;
  const Viewport &viewport = viewports[quad.primitive->viewport];
  auto [lowest, highest] =
      state.depth.clamp ? std::minmax({viewport.minDepth, viewport.maxDepth})
                        : std::pair(0.0f, 1.0f);

  for (unsigned sample = 0; sample < quad.samples; ++sample) {
    if (!(coverage >> sample & 1))
      continue;
    float depth = shaded && shader.writesDepth ? fragment.depth
                  : quad.samples == 1 ? fragment.center.depth
                                      : quad.atSample(lane, sample).depth;
    if (!testSample(framebuffer.depthStencil->at(getCoord(quad, lane, sample)),
                    std::clamp(depth, lowest, highest), face))
      coverage &= ~(1u << sample);
  }
  return coverage;
}

bool OutputMerger::testEarly(Quad &quad) const {
  if (!shader.earlyFragmentTests)
    return true;
  uint32_t left = 0;
  for (auto [lane, fragment] : llvm::enumerate(quad.lanes)) {
    uint32_t passed = test(quad, lane, fragment.coverage, /*shaded=*/false);
    // A lane with no sample left is a helper either way.
    if (shader.postDepthCoverage || !passed)
      fragment.coverage = passed;
    fragment.rejected = fragment.coverage & ~passed;
    left |= passed;
  }
  return left != 0;
}

namespace {

struct BlendInputs {
  Vec4 source, second, destination;

  float getFactor(BlendFactor factor, unsigned channel) const;
  float apply(const BlendEquation &equation, unsigned channel) const;
};

} // namespace

float BlendInputs::getFactor(BlendFactor factor, unsigned channel) const {
  constexpr unsigned alpha = Channel::A;
  switch (factor) {
  case BlendFactor::Zero:
  case BlendFactor::ConstantColor:
  case BlendFactor::ConstantAlpha:
    return 0;
  case BlendFactor::SrcColor:
    return source[channel];
  case BlendFactor::DstColor:
    return destination[channel];
  case BlendFactor::SrcAlpha:
    return source[alpha];
  case BlendFactor::DstAlpha:
    return destination[alpha];
  case BlendFactor::Src1Color:
    return second[channel];
  case BlendFactor::Src1Alpha:
    return second[alpha];
  case BlendFactor::SrcAlphaSaturate:
    return channel == alpha ? 1
                            : std::min(source[alpha], 1 - destination[alpha]);
  default:
    // Each of the others follows the factor that it is one minus.
    return 1 - getFactor(BlendFactor(unsigned(factor) - 1), channel);
  }
}

float BlendInputs::apply(const BlendEquation &equation,
                         unsigned channel) const {
  float from = source[channel] * getFactor(equation.source, channel);
  float to = destination[channel] * getFactor(equation.destination, channel);
  switch (equation.op) {
  case BlendOp::Add:
    return from + to;
  case BlendOp::Subtract:
    return from - to;
  case BlendOp::ReverseSubtract:
    return to - from;
  case BlendOp::Min:
    return std::min(source[channel], destination[channel]);
  case BlendOp::Max:
    return std::max(source[channel], destination[channel]);
  }
  llvm_unreachable("unknown blend operation");
}

/// A colour enters blending within the range of a normalized format.
static Vec4 clampToFormat(const Format &format, const Texel &color) {
  auto values = std::bit_cast<Vec4>(color);
  Encoding encoding = format.front().encoding;
  if (encoding == Encoding::UNorm || encoding == Encoding::SRGB ||
      encoding == Encoding::SNorm)
    for (float &value : values)
      value = std::clamp(value, encoding == Encoding::SNorm ? -1.0f : 0, 1.0f);
  return values;
}

static uint64_t applyLogicOp(uint8_t table, uint64_t source, uint64_t old) {
  return (table & 1 ? source & old : 0) | (table & 2 ? source & ~old : 0) |
         (table & 4 ? ~source & old : 0) | (table & 8 ? ~source & ~old : 0);
}

void OutputMerger::storeColor(const Format &format, uint8_t *texel,
                              const Texel &color,
                              const Texel &secondColor) const {
  Texel result = color;
  if (state.blend && !state.logicOp && !format.isInteger()) {
    BlendInputs inputs{clampToFormat(format, color),
                       clampToFormat(format, secondColor),
                       std::bit_cast<Vec4>(format.decode(texel))};
    for (unsigned channel = 0; channel < result.size(); ++channel)
      result[channel] = std::bit_cast<uint32_t>(inputs.apply(
          channel == Channel::A ? state.alpha : state.color, channel));
  }

  Encoding encoding = format.front().encoding;
  bool logic = state.logicOp && encoding < Encoding::UFloat;
  for (const Channel &channel : format.channels) {
    if (!(state.colorWriteMask >> channel.name & 1))
      continue;
    uint64_t old = logic ? channel.readBits(texel) : 0;
    channel.encode(texel, result[channel.name]);
    if (logic)
      channel.writeBits(
          texel, applyLogicOp(state.logicTable, channel.readBits(texel), old));
  }
}

void OutputMerger::merge(const Quad &quad) const {
  for (auto [lane, fragment] : llvm::enumerate(quad.lanes)) {
    if (fragment.coverage == 0 || fragment.killed)
      continue;
    uint32_t coverage = fragment.coverage & ~fragment.rejected;
    if (shader.writesSampleMask)
      coverage &= fragment.sampleMask;
    if (!shader.earlyFragmentTests)
      coverage = test(quad, lane, coverage, /*shaded=*/true);

    for (uint32_t targets = shader.colorMask & ((1 << maxColorAttachments) - 1);
         targets != 0; targets &= targets - 1) {
      unsigned location = std::countr_zero(targets);
      const std::optional<ImageView> &target = framebuffer.colors[location];
      for (uint32_t left = target ? coverage : 0; left != 0; left &= left - 1)
        storeColor(target->format,
                   target->at(getCoord(quad, lane, std::countr_zero(left))),
                   fragment.colors[location], fragment.colors[1]);
    }
  }
}

/// Copies the first texel of `image` to all the others.
static void replicateFirstTexel(const ImageView &image) {
  const ImageLevel &level = image.levels[0];
  size_t size = size_t(level.width) * level.height * level.depth *
                image.samples * image.format.size;
  for (size_t done = image.format.size; done < size; done *= 2)
    std::memcpy(level.data + done, level.data, std::min(done, size - done));
}

void ir3::exec::clear(const Framebuffer &framebuffer,
                      const ClearValues &values) {
  for (const std::optional<ImageView> &color : framebuffer.colors) {
    if (color) {
      color->store({}, values.color);
      replicateFirstTexel(*color);
    }
  }
  if (const std::optional<ImageView> &image = framebuffer.depthStencil) {
    if (const Channel *depth = image->format.find(Channel::Depth))
      depth->encode(image->at({}), std::bit_cast<uint32_t>(values.depth));
    if (const Channel *stencil = image->format.find(Channel::Stencil))
      stencil->writeBits(image->at({}), values.stencil);
    replicateFirstTexel(*image);
  }
}

static Texel resolvePixel(const ImageView &image, TexelCoord coord) {
  if (image.format.isInteger())
    return image.fetch(coord);
  Vec4 mean = {};
  for (; uint32_t(coord.sample) < image.samples; ++coord.sample) {
    auto color = std::bit_cast<Vec4>(image.fetch(coord));
    for (auto [sum, value] : llvm::zip_equal(mean, color))
      sum += value / image.samples;
  }
  return std::bit_cast<Texel>(mean);
}

void ir3::exec::resolve(const ImageView &multisampled,
                        const ImageView &target) {
  const ImageLevel &level = target.levels[0];
  uint32_t layers = std::min(level.depth, multisampled.levels[0].depth);
  for (int32_t z = 0; uint32_t(z) < layers; ++z)
    for (int32_t y = 0; uint32_t(y) < level.height; ++y)
      for (int32_t x = 0; uint32_t(x) < level.width; ++x)
        target.store({x, y, z}, resolvePixel(multisampled, {x, y, z}));
}
