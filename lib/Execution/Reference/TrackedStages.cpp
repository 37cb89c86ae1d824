//===- TrackedStages.cpp - Inputs, outputs and attachments ----------------===//

#include "TrackedWave.h"

using namespace mlir;
using namespace nir;
using namespace ir3::exec::ref;
using ir3::exec::Fragment;
using ir3::exec::Vertex;

/// Relative to the values at the vertices: what our interpolation may lose, and
/// what another rasterizer's, which fits its own planes.
static constexpr double ownRasterError = 0x1p-21, otherRasterError = 0x1p-16;
/// A tessellator works in fixed point, with 16 bits of fraction.
static constexpr double domainStep = 0x1p-15;

const Outputs::Word *Outputs::find(uint64_t offset) const {
  const Word *found = llvm::partition_point(
      words, [&](const Word &word) { return word.offset < offset; });
  return found != words.end() && found->offset == offset ? found : nullptr;
}

Outputs::Word &Outputs::get(uint64_t offset) {
  Word *found = llvm::partition_point(
      words, [&](const Word &word) { return word.offset < offset; });
  if (found != words.end() && found->offset == offset)
    return *found;
  Word word{{Estimate::any(0, ScalarType::I32, Doubt::Undefined), offset}};
  return *words.insert(found, word);
}

template <typename VertexT>
static auto &getOutputsNumber(VertexT &vertex) {
  return vertex.slots[outputsWord / 4][outputsWord % 4];
}

static Estimate read(const Outputs &outputs, uint64_t offset) {
  const Outputs::Word *word = outputs.find(offset);
  return word ? word->value
              : Estimate::any(0, ScalarType::I32, Doubt::Undefined);
}

Estimate TrackedWave::readVertex(const Vertex &vertex, unsigned word) const {
  return read(tracking.outputs[getOutputsNumber(vertex)], word);
}

/// Between stages every component has 32 bits.
static Estimate fromWord(const Estimate &word, ScalarType type, IOFlags flags) {
  Estimate value =
      word.bitcast(isFloat(type) ? ScalarType::F32 : ScalarType::I32);
  return (has(flags, IOFlags::Relaxed) ? value.relax() : value).convert(type);
}

Interval TrackedWave::estimateRasterized(double value, double scale) const {
  return Interval{value, value}.widen(
      scale * (isOtherDevice ? otherRasterError : ownRasterError));
}

Estimate TrackedWave::estimateVarying(LoadInputOp op, unsigned lane,
                                      unsigned word) {
  const Quad &quad = *invocations[lane].quad;
  uint32_t bits = interpolate(op, lane, word);
  auto atVertex = [&](unsigned i) {
    return readVertex(*quad.primitive->vertices[i], word);
  };
  // A fragment reads zero for a layer or a viewport that nothing wrote.
  if (op.getInterpolation() == Interpolation::Flat)
    return op.getBuiltin() != Builtin::None && atVertex(0).isAny()
               ? Estimate::exact(bits, ScalarType::I32)
               : atVertex(0);

  double error = 0;
  Interval all{INFINITY, -INFINITY};
  for (unsigned i = 0; i != 3; ++i) {
    Estimate value = atVertex(i).bitcast(ScalarType::F32);
    if (value.unknown || !value.range.isFinite())
      return Estimate::any(bits, ScalarType::F32,
                           value.unknown ? value.doubt : Doubt::Undefined);
    all = all.hull(value.range);
    error += value.range.getWidth();
  }
  if (all.isPoint() && !isOtherDevice)
    return Estimate::between(bits, ScalarType::F32, all);

  double value = llvm::bit_cast<float>(bits);
  Cells where = at(op.getAt());
  if (Doubt doubt = getDoubt(where, lane);
      doubt != Doubt::None && op.getSampling() == Sampling::AtSample)
    return Estimate::any(bits, ScalarType::F32, doubt);
  if (op.getSampling() == Sampling::AtSample && where(lane) >= quad.samples)
    return Estimate::any(bits, ScalarType::F32, Doubt::Undefined);

  // In pixels. A centroid is any covered point, and an offset has four bits.
  double slip = 0;
  if (op.getSampling() == Sampling::Centroid && isOtherDevice &&
      llvm::popcount(quad.lanes[lane % 4].coverage) != quad.samples)
    slip = 1;
  for (unsigned i = 0; op.getSampling() == Sampling::AtOffset && i != 2; ++i) {
    Interval offset = getRange(where, lane, i);
    if (offset.getMagnitude() > 0.5)
      return Estimate::any(bits, ScalarType::F32, Doubt::Undefined);
    slip = std::max(slip, 0x1p-4 + offset.getWidth());
  }
  if (slip) {
    auto inQuad = [&](unsigned place) {
      return double(llvm::bit_cast<float>(
          blend(quad, word, quad.lanes[place].center.perspective)));
    };
    // Twice the slope, which perspective bends.
    error +=
        2 * slip *
        (std::abs(inQuad(1) - inQuad(0)) + std::abs(inQuad(2) - inQuad(0)));
  }
  return Estimate::between(
      bits, ScalarType::F32,
      estimateRasterized(value, all.getMagnitude() + std::abs(value))
          .widen(error));
}

/// The levels that a domain has, the outer ones first. The others do not reach
/// the evaluation shader.
static ArrayRef<unsigned> getLevelWords(ir3::TessDomain domain) {
  constexpr unsigned outer = 4 * ir3::exec::outerLevelsSlot;
  constexpr unsigned inner = 4 * ir3::exec::innerLevelsSlot;
  static constexpr unsigned isolines[] = {outer, outer + 1};
  static constexpr unsigned triangles[] = {outer, outer + 1, outer + 2, inner};
  static constexpr unsigned quads[] = {outer,     outer + 1, outer + 2,
                                       outer + 3, inner,     inner + 1};
  if (domain == ir3::TessDomain::Isolines)
    return isolines;
  return domain == ir3::TessDomain::Triangles ? ArrayRef(triangles) : quads;
}

Estimate TrackedWave::estimateInput(LoadInputOp op, unsigned lane,
                                    unsigned element) {
  const Invocation &invocation = invocations[lane];
  unsigned word = getWordIndex(op, lane, element);
  if (invocation.quad)
    return estimateVarying(op, lane, word);
  if (invocation.attributes)
    return Estimate::exact(readInput(op, lane, element), ScalarType::I32);
  if (isPerPatch(op) && op.getBuiltin() != Builtin::None &&
      !llvm::is_contained(getLevelWords(tracking.tessellation.domain), word))
    return Estimate::any(readInput(op, lane, element), ScalarType::I32,
                         Doubt::Undefined);
  if (isPerPatch(op) && invocation.patch)
    return readVertex(*invocation.patch, word);
  Cells vertex = at(op.getVertex());
  uint64_t index = vertex ? vertex(lane) : 0;
  return index < invocation.inputs.size()
             ? readVertex(invocation.inputs[index], word)
             : Estimate::any(0, ScalarType::I32, Doubt::Undefined);
}

void TrackedWave::trackSystemValue(SystemValueOp op) {
  using enum SystemValue;
  executeSystemValue(op);
  Cells result = at(op.getResult());
  setPlain(result);
  for (unsigned lane : active) {
    for (unsigned i = 0; i != result.numElements; ++i) {
      uint64_t bits = result(lane, i);
      auto bound = [&](Interval range) {
        set(result, lane, i, Estimate::between(bits, result.type, range));
      };
      switch (op.getKind()) {
      case FragCoord:
      case PointCoord:
        if (double value = result.getFloat(lane, i);
            i >= 2 || op.getKind() == PointCoord)
          bound(estimateRasterized(value, std::max(std::abs(value), 1.0)));
        break;
      case TessCoord:
        // The edges of the domain are exact.
        if (double value = result.getFloat(lane, i); value != 0 && value != 1)
          bound(Interval{value, value}.widen(tracking.domainError +
                                             (isOtherDevice ? domainStep
                                              : i == 2      ? 0x1p-23
                                                            : 0)));
        break;
      case SubgroupInvocation:
      case SubgroupEqMask:
      case SubgroupGeMask:
      case SubgroupGtMask:
      case SubgroupLeMask:
      case SubgroupLtMask:
        if (isOtherDevice && info.stage != Stage::Compute)
          setAny(result, lane, Doubt::Rounding);
        break;
      default:
        return;
      }
    }
  }
}

/// Why the slot that an op names may be another, or none.
template <typename OpT>
Doubt TrackedWave::getSlotDoubt(OpT op, unsigned lane) {
  Cells offset = at(op.getOffset());
  Doubt doubt =
      std::max(getDoubt(offset, lane), getDoubt(at(op.getVertex()), lane));
  return doubt == Doubt::None && offset && offset(lane) >= op.getNumLocations()
             ? Doubt::Undefined
             : doubt;
}

template <typename OpT>
std::pair<Outputs *, uint64_t> TrackedWave::findOutputs(OpT op, unsigned lane,
                                                        unsigned element) {
  uint32_t *word = findOutput(op, lane, element);
  if (!word)
    return {};
  Invocation &invocation = invocations[lane];
  auto getDistance = [&](const void *from) {
    return (reinterpret_cast<uintptr_t>(word) -
            reinterpret_cast<uintptr_t>(from)) /
           sizeof(uint32_t);
  };
  if (invocation.quad)
    return {&fragments[lane], getDistance(&invocation.quad->lanes[lane % 4])};

  Cells index = at(op.getVertex());
  Vertex &vertex = isPerPatch(op) ? *invocation.patch
                                  : invocation.outputs[index ? index(lane) : 0];
  uint32_t &number = getOutputsNumber(vertex);
  if (!number) {
    number = tracking.outputs.size();
    tracking.outputs.emplace_back();
  }
  return {&tracking.outputs[number], getDistance(&vertex)};
}

void TrackedWave::trackLoadOutput(LoadOutputOp op) {
  Cells result = at(op.getResult());
  for (unsigned lane : active) {
    for (unsigned i = 0; i != result.numElements; ++i) {
      auto [outputs, offset] = findOutputs(op, lane, i);
      const Outputs::Word *word = outputs ? outputs->find(offset) : nullptr;
      bool isDefined = word && tracking.clock.isOrdered(word->written, lane,
                                                        Storage::Output);
      set(result, lane, i,
          isDefined ? fromWord(word->value, result.type, op.getFlags())
                    : Estimate::any(0, result.type, Doubt::Undefined));
    }
    if (Doubt doubt = getSlotDoubt(op, lane); doubt != Doubt::None)
      setAny(result, lane, doubt);
  }
}

void TrackedWave::trackStoreOutput(StoreOutputOp op) {
  Cells source = at(op.getValue());
  for (unsigned lane : active) {
    if (getSlotDoubt(op, lane) != Doubt::None)
      return cutShort(op, "writes an output that is in doubt or out of bounds");
    for (unsigned i = 0; i != source.numElements; ++i) {
      auto [outputs, offset] = findOutputs(op, lane, i);
      if (!outputs || (offset == outputsWord && !invocations[lane].quad))
        continue;
      Estimate value =
          get(source, lane, i)
              .convert(isFloat(source.type) ? ScalarType::F32 : ScalarType::I32,
                       has(op.getFlags(), IOFlags::Signed));
      if (has(op.getFlags(), IOFlags::Relaxed))
        value = value.relax();
      Outputs::Word &word = outputs->get(offset);
      word.written = tracking.clock.update(word.written, lane, Storage::Output);
      Doubt doubt = word.written.spread == Stamp::Lane ? getForkDoubt(lane)
                                                       : Doubt::Undefined;
      if (doubt != Doubt::None)
        value = word.op ? value.join(word.value.bitcast(value.type), doubt)
                        : Estimate::any(value.bits, value.type, doubt);
      word.value = value;
      word.op = op;
      auto bits = uint32_t(value.bits);
      std::memcpy(findOutput(op, lane, i), &bits, sizeof(bits));
    }
  }
}

/// A lane that may be killed goes on as if it were not.
void TrackedWave::trackKill(Operation *op) {
  Cells condition = at(op->getOperand(0));
  actOn(condition);
  Lanes survivors;
  for (unsigned lane : active) {
    Doubt doubt = getDoubt(condition, lane);
    bool holds = doubt == Doubt::None && condition(lane);
    if (!holds || isa<DemoteOp>(op))
      survivors.push_back(lane);
    if (doubt == Doubt::None && !holds)
      continue;
    doubt = std::max(doubt, getForkDoubt(lane));
    if (doubt == Doubt::None) {
      invocations[lane].isHelper = true;
      invocations[lane].quad->lanes[lane % 4].killed = true;
      continue;
    }
    lanes[lane].killed = std::max(lanes[lane].killed, doubt);
    lanes[lane].mayHaveEnded |= isa<TerminateOp>(op);
    // The way that ends here never meets the others again.
    if (holds && isa<TerminateOp>(op) && --lanes[lane].forks == 0)
      lanes[lane].doubt = Doubt::None;
  }
  active = std::move(survivors);
}

void TrackedWave::trackStageOp(Operation *op) {
  if (auto value = dyn_cast<SystemValueOp>(op))
    return trackSystemValue(value);
  if (auto load = dyn_cast<LoadOutputOp>(op))
    return trackLoadOutput(load);
  if (auto store = dyn_cast<StoreOutputOp>(op))
    return trackStoreOutput(store);
  if (isa<DemoteOp, TerminateOp>(op) && info.stage == Stage::Fragment)
    return trackKill(op);

  Cells result = at(op->getNumResults() ? op->getResult(0) : Value());
  if (auto load = dyn_cast<LoadInputOp>(op)) {
    for (unsigned lane : active) {
      for (unsigned i = 0; i != result.numElements; ++i)
        set(result, lane, i,
            fromWord(estimateInput(load, lane, i), result.type,
                     load.getFlags()));
      if (Doubt doubt = getSlotDoubt(load, lane); doubt != Doubt::None)
        setAny(result, lane, doubt);
    }
    return;
  }

  for (unsigned lane : active) {
    if (isa<EmitVertexOp>(op) &&
        invocations[lane].emitted.size() >= info.outputVertices)
      misbehave(op, "emits more vertices than the shader declares");
    if (isa<EmitVertexOp, EndPrimitiveOp>(op))
      tracking.vertexDoubt = std::max(tracking.vertexDoubt, getForkDoubt(lane));
  }
  executeStageOp(op);
  for (unsigned lane : active) {
    // Emitting a vertex leaves the outputs undefined.
    if (isa<EmitVertexOp>(op) && !invocations[lane].outputs.empty())
      getOutputsNumber(invocations[lane].outputs[0]) = 0;
    if (result)
      set(result, lane, 0,
          Estimate::masked(result(lane), result.type,
                           lanes[lane].killed != Doubt::None,
                           lanes[lane].killed));
  }
}

/// Levels that are in doubt move the points of a patch, or change their number.
void TrackedWave::finishPatch(const Vertex &patch) {
  bool isFractional = tracking.tessellation.spacing != ir3::TessSpacing::Equal;
  // A device puts those where it likes.
  auto hasShortSegments = [&](const Estimate &level) {
    bool isOdd =
        tracking.tessellation.spacing == ir3::TessSpacing::FractionalOdd;
    return level.range.hi > 2 - isOdd &&
           !(level.isExact() && std::fmod(level.range.lo, 2) == isOdd);
  };
  Doubt doubt = Doubt::None;
  for (unsigned word : getLevelWords(tracking.tessellation.domain)) {
    Estimate level = readVertex(patch, word).bitcast(ScalarType::F32);
    // Such a level discards the patch, whatever the others are.
    if (word / 4 == outerLevelsSlot && level.range.hi <= 0)
      return;
    auto count = [](double x) { return std::ceil(std::clamp(x, 0.0, 64.0)); };
    if (level.unknown || count(level.range.lo) != count(level.range.hi))
      doubt = std::max(doubt, level.doubt);
    else if (isFractional && isOtherDevice && hasShortSegments(level))
      doubt = std::max(doubt, Doubt::Rounding);
    else if (isFractional && !level.isExact() && level.range.hi > 1)
      tracking.domainError =
          std::max(tracking.domainError, level.range.getWidth() + domainStep);
  }
  tracking.vertexDoubt = std::max(tracking.vertexDoubt, doubt);
}

void TrackedWave::finishFragment(unsigned lane) {
  const Quad &quad = *invocations[lane].quad;
  const Fragment &fragment = quad.lanes[lane % 4];
  const Outputs &outputs = fragments[lane];
  const amber::Pipeline &pipeline = tracking.pipeline;
  for (unsigned i = 0; lane % 4 == 0 && i != 4; ++i)
    for (const Vertex *vertex : quad.primitive->vertices)
      tracking.isCoverageOpen |=
          !readVertex(*vertex, 4 * Vertex::Position + i).isExact();

  uint32_t kept = fragment.killed ? 0 : fragment.coverage, open = 0;
  Doubt maskDoubt = Doubt::None;
  if (writesSampleMask) {
    Estimate mask = read(outputs, offsetof(Fragment, sampleMask) / 4);
    open = kept & mask.unknown;
    kept &= mask.bits | mask.unknown;
    maskDoubt = mask.doubt;
  }

  auto write = [&](const amber::Buffer *buffer, unsigned sample,
                   const TexelEstimate &texel,
                   const std::array<Operation *, 4> &ops, Doubt doubt) {
    Region &region = tracking.buffers[buffer->index];
    const Format &format = *buffer->type.format;
    uint64_t row = uint64_t(quad.primitive->layer) * pipeline.height + quad.y +
                   lane / 2 % 2;
    uint64_t offset =
        ((row * pipeline.width + quad.x + lane % 2) * buffer->samples +
         sample) *
        format.size;
    if (offset < region.getBytes().size())
      storeTexel(region, offset, format, texel, ops,
                 {tracking.clock, lane, Storage::Image, nullptr, doubt},
                 isOtherDevice);
  };

  for (unsigned sample = 0; sample != quad.samples; ++sample) {
    Doubt doubt = std::max(lanes[lane].killed,
                           open >> sample & 1 ? maskDoubt : Doubt::None);
    for (auto [target, color] : llvm::enumerate(pipeline.colors)) {
      if (!color.buffer || !(kept >> sample & 1))
        continue;
      TexelEstimate texel;
      std::array<Operation *, 4> ops = {};
      for (unsigned i = 0; i != 4; ++i) {
        uint64_t offset = offsetof(Fragment, colors) / 4 + 4 * target + i;
        texel[i] = read(outputs, offset);
        if (const Outputs::Word *word = outputs.find(offset))
          ops[i] = word->op;
      }
      write(color.buffer, sample, texel, ops, doubt);
    }

    bool isEarly = info.earlyFragmentTests;
    const DepthState &state = pipeline.state.depth;
    if (!pipeline.depthStencil.buffer || !state.test || !state.write ||
        !((isEarly ? fragment.coverage : kept) >> sample & 1))
      continue;
    float rasterized = quad.atSample(lane % 4, sample).depth;
    Estimate depth =
        Estimate::between(llvm::bit_cast<uint32_t>(rasterized), ScalarType::F32,
                          estimateRasterized(rasterized, 1));
    Operation *op = isEarly ? nullptr : depthOp;
    if (writesDepth && !isEarly) {
      uint64_t offset = offsetof(Fragment, depth) / 4;
      depth = read(outputs, offset).bitcast(ScalarType::F32);
      op = outputs.find(offset) ? outputs.find(offset)->op : nullptr;
      // Only our device is sure to clamp it.
      if (isOtherDevice && (depth.range.lo < 0 || depth.range.hi > 1))
        depth = Estimate::any(depth.bits, depth.type, Doubt::Undefined);
      depth = estimate({{Opcode::FSat, depth.type, depth.type}}, depth);
    }
    write(pipeline.depthStencil.buffer, sample, {depth}, {op},
          isEarly ? Doubt::None : doubt);
  }
}
