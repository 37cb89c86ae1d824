//===- PrefetchTextures.cpp - Sample before the shader starts -------------===//
//
// The hardware can interpolate a pair of varyings and sample a texture there
// while a fragment wave is being launched. That saves three instructions and
// their delay slots, and hides much of the sample's latency. Such a sample is
// described in the ABI record, and its result is an input of the shader.
//
// Requires: phase `selected`.
// Ensures:  with a prefetch, the pixel's barycentrics arrive in r0.x and r0.y,
//           as the hardware needs. They may be unused, so `ir3-dce` must not
//           follow.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "BlockLayout.h"
#include "Dialect/IR3/Uniform/Passes.h"
#include "Dialect/IR3/Utils/Descriptors.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Instructions.h"
#include "Support/Remarks.h"

namespace ir3 {
#define GEN_PASS_DEF_PREFETCHTEXTURESPASS
#include "Dialect/IR3/Uniform/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using adreno::Opcode;
using adreno::TexturePrefetch;
using mlir::Value;

static constexpr unsigned maxPrefetches = 4;

/// Why a sample cannot be prefetched, or nothing.
using Obstacle = std::optional<std::string>;

static bool isPlainSample(InstOp sample) {
  const adreno::Fields &fields = sample.fields();
  return !fields.is3D && !fields.array && !fields.shadow &&
         !fields.hasOffsets && !fields.projected &&
         sample.getRun(0).size() == 2;
}

namespace {
/// Of a polynomial in the interpolated inputs.
enum Degree : uint8_t { Constant, Linear, Other };
} // namespace

/// A vertex shader could compute what is no more than linear.
static unsigned getDegree(Value value, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  if (getImmediate(value) || value.getDefiningOp<ConstOp>())
    return Constant;
  auto inst = value.getDefiningOp<InstOp>();
  if (!inst || depth > deepest)
    return Other;
  if (inst.getOpcode() == Opcode::BaryF)
    return Linear;
  llvm::SmallVector<unsigned, 3> degrees;
  for (Value operand : inst->getOperands())
    if (degrees.emplace_back(getDegree(operand, depth + 1)) >= Other)
      return Other;
  unsigned most = degrees.empty() ? Other : *llvm::max_element(degrees);
  switch (inst.getOpcode()) {
  case Opcode::Mov:
  case Opcode::AddF:
    return most;
  case Opcode::MulF:
  case Opcode::MadF32:
    return std::max(most, degrees[0] + degrees[1]);
  default:
    return most == Constant ? Constant : Other;
  }
}

static bool isPixelPair(mlir::OperandRange pair) {
  auto input = pair[0].getDefiningOp<InputOp>();
  return input && input.getKind() == InputKind::System &&
         input.getIndex() == unsigned(adreno::SystemValue::PerspectivePixel) &&
         llvm::equal(pair, input.getValues());
}

static Obstacle findCoordinates(InstOp sample, const adreno::ProgramInfo &info,
                                TexturePrefetch &prefetch) {
  mlir::OperandRange coordinates = sample.getRun(0);
  llvm::SmallVector<uint32_t, 2> offsets;
  for (Value coordinate : coordinates) {
    InstOp bary = getDefiningInst(coordinate, Opcode::BaryF);
    if (!bary || !getImmediate(bary.getSource(0U)))
      return "its coordinates are not an interpolated input, unchanged";
    if (getRegister(coordinate).half)
      return "its coordinates are narrowed to 16 bits";
    if (!isPixelPair(bary.getRun(1)))
      return "its coordinates are not interpolated at the pixel's centre, "
             "with perspective";
    offsets.push_back(*getImmediate(bary.getSource(0U)));
  }
  auto holdsBoth = [&](const adreno::VaryingInput &varying) {
    return varying.offset <= offsets[0] &&
           offsets[1] < varying.offset + llvm::bit_width(varying.mask);
  };
  if (offsets[1] != offsets[0] + 1 || llvm::none_of(info.varyings, holdsBoth))
    return "its coordinates are not consecutive components of one input";
  prefetch.varyingOffset = offsets[0];
  return std::nullopt;
}

static bool findDescriptors(InstOp sample, TexturePrefetch &prefetch) {
  constexpr uint32_t bindlessSlots = 65536, textures = 32, samplers = 16;
  std::optional<NamedDescriptors> slots = getNamedDescriptors(sample);
  if (!slots || !slots->sampler)
    return false;
  prefetch.bindless = sample.fields().bindless;
  if (slots->resource.index >= (prefetch.bindless ? bindlessSlots : textures) ||
      slots->sampler->index >= (prefetch.bindless ? bindlessSlots : samplers))
    return false;
  prefetch.textureSet = slots->resource.set;
  prefetch.textureSlot = slots->resource.index;
  prefetch.samplerSet = slots->sampler->set;
  prefetch.samplerSlot = slots->sampler->index;
  return true;
}

static void replaceByInput(InstOp sample, ShaderOp shader,
                           const TexturePrefetch &prefetch) {
  auto bary = sample.getSource(0U).getDefiningOp<InstOp>();
  for (auto [id, coordinate] : llvm::enumerate(bary.getRun(1)))
    setRegister(coordinate, Register::general().withId(id));

  std::vector<TexturePrefetch> &prefetches = shader.getMutableInfo().prefetches;
  auto builder = mlir::OpBuilder::atBlockBegin(&shader.getBody().front());
  sample->replaceAllUsesWith(
      InputOp::create(builder, sample.getLoc(), sample->getResultTypes(),
                      InputKind::Prefetch, prefetches.size()));
  prefetches.push_back(prefetch);
  llvm::SmallVector<InstOp, 3> feeders;
  for (Value operand : sample->getOperands())
    if (auto feeder = operand.getDefiningOp<InstOp>())
      feeders.push_back(feeder);
  eraseWithSources(sample);
  for (InstOp feeder : feeders)
    if (feeder->use_empty())
      eraseWithSources(feeder);
}

static bool isSample(InstOp inst) {
  return inst->getNumResults() && inst.getOpcode() == Opcode::Sam;
}

namespace {
struct PrefetchTextures
    : ShaderPass<impl::PrefetchTexturesPassBase<PrefetchTextures>,
                 Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    const adreno::ProgramInfo &info = shader.getMutableInfo();
    if (info.stage != adreno::Stage::Fragment || !target.gpu.hasFsTexPrefetch)
      return mlir::success();
    BlockLayout layout(shader.getBody());
    mlir::Operation *kill = nullptr;
    // Those that the author could make fit, while there is room for them.
    std::vector<std::pair<mlir::Location, std::string>> missed;
    for (InstOp inst :
         llvm::make_early_inc_range(shader.getBody().getOps<InstOp>())) {
      if (inst.desc().terminates)
        kill = inst;
      TexturePrefetch prefetch;
      if (!isSample(inst) || !isPlainSample(inst) ||
          !findDescriptors(inst, prefetch))
        continue;
      if (info.prefetches.size() >= maxPrefetches)
        break;
      mlir::Operation *guard = layout[inst->getBlock()].guard;
      if (!guard && mayUseUnwrittenDescriptor(inst, info))
        guard = kill;
      Obstacle obstacle = findCoordinates(inst, info, prefetch);
      if (!obstacle && guard)
        obstacle = describeLine(guard->getLoc()) + " may skip it";
      prefetch.mask = inst.fields().writeMask;
      if (!obstacle)
        replaceByInput(inst, shader, prefetch);
      else if (wantsRemarks(shader) &&
               llvm::all_of(inst.getRun(0), [](Value coordinate) {
                 return getDegree(coordinate) <= Linear;
               }))
        missed.emplace_back(inst.getLoc(), *obstacle);
    }
    for (const auto &[location, obstacle] : llvm::ArrayRef(missed).take_front(
             maxPrefetches -
             std::min<size_t>(maxPrefetches, info.prefetches.size())))
      mlir::emitRemark(location)
          << "this sample missed prefetch, because " << obstacle;
    return mlir::success();
  }
};
} // namespace
