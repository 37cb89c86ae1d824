//===- Stages.cpp - System values, inputs and exports ---------------------===//
//
// An output may be stored anywhere but is exported once, so each component
// waits in an alloca, which LLVM turns into a register.
//
//===----------------------------------------------------------------------===//

#include "Shader.h"
#include "Support/Diagnostics.h"

using namespace ir3::amd;
using nir::Builtin;
using nir::Sampling;
using nir::Stage;
using nir::SystemValue;
using Channels = std::array<Value, 4>;

static Slot getSlot(Builtin builtin, uint32_t location) {
  return {builtin == Builtin::None ? "" : stringifyBuiltin(builtin), location};
}

//===----------------------------------------------------------------------===//
// Inputs
//===----------------------------------------------------------------------===//

static Value fetchAttribute(Builder &b, Shader &shader, nir::LoadInputOp op) {
  uint32_t location = op.getLocation();
  bool isInstanced =
      location < 32 &&
      (shader.target.options.get(instancedOption.name) >> location & 1);
  Value index = b.systemValue(isInstanced ? SystemValue::InstanceIndex
                                          : SystemValue::VertexIndex,
                              b.getI32Type());
  Value descriptor =
      loadConstant(b, getWords(b, 4), shader.get(Argument::VertexBuffers),
                   b.i32(16 * location));
  Value zero = b.i32(0);
  return b.extract(amdgcn(b, "struct.buffer.load.format",
                          nir::getVectorOf(b.getF32Type(), 4),
                          {descriptor, index, zero, zero, zero}),
                   op.getComponent());
}

/// Without barycentrics, gives the provoking vertex's value.
static Value interpolate(Builder &b, Shader &shader, Slot slot,
                         unsigned component, Value barycentrics = {}) {
  Type f32 = b.getF32Type();
  Value channel = b.i32(component), mask = shader.get(Argument::PrimitiveMask);
  Value attribute = b.i32(shader.getAttribute(slot, !barycentrics));
  if (shader.target.generation >= 11) {
    // The lanes of a quad get the first vertex's value and the two differences.
    Value plane = amdgcn(b, "lds.param.load", f32, {channel, attribute, mask});
    if (!barycentrics)
      return amdgcn(b, "wqm", f32, permuteQuad(b, plane, {0, 0, 0, 0}));
    Value partial = amdgcn(b, "interp.inreg.p10", f32,
                           {plane, b.extract(barycentrics, 0), plane});
    return amdgcn(b, "interp.inreg.p2", f32,
                  {plane, b.extract(barycentrics, 1), partial});
  }
  if (!barycentrics)
    return amdgcn(b, "interp.mov", f32,
                  {/*firstVertex=*/b.i32(2), channel, attribute, mask});
  Value partial =
      amdgcn(b, "interp.p1", f32,
             {b.extract(barycentrics, 0), channel, attribute, mask});
  return amdgcn(
      b, "interp.p2", f32,
      {partial, b.extract(barycentrics, 1), channel, attribute, mask});
}

static Value getBarycentrics(Builder &b, Shader &shader, nir::LoadInputOp op) {
  using enum Argument;
  if (op.getInterpolation() == nir::Interpolation::Flat)
    return {};
  bool isLinear = op.getInterpolation() == nir::Interpolation::NoPerspective;
  if (op.getSampling() == Sampling::Sample ||
      (op.getSampling() == Sampling::Center &&
       shader.target.options.sampleShading))
    return shader.get(isLinear ? LinearSample : PerspSample);
  if (op.getSampling() == Sampling::Centroid)
    return shader.get(isLinear ? LinearCentroid : PerspCentroid);
  Value center = shader.get(isLinear ? LinearCenter : PerspCenter);
  if (op.getSampling() == Sampling::Center)
    return center;

  Value offset = op.getSampling() == Sampling::AtOffset
                     ? b.f2f(op.getAt(), 32)
                     : b.fadd(loadConstant(b, center.getType(),
                                           shader.get(SamplePositions),
                                           b.ishl(b.zext(op.getAt(), 32), 3)),
                              -0.5);
  SmallVector<Value, 4> moved = b.elements(center);
  for (Value &x : moved) {
    Value dx = getDerivative(b, x, nir::DerivativeKind::XFine);
    Value dy = getDerivative(b, x, nir::DerivativeKind::YFine);
    Value partial = b.ffma(dx, b.extract(offset, 0), x);
    x = b.ffma(dy, b.extract(offset, 1), partial);
  }
  return b.vec(moved);
}

static Value convertInput(Builder &b, Shader &shader, nir::LoadInputOp op) {
  Value word =
      shader.info.stage == Stage::Vertex
          ? fetchAttribute(b, shader, op)
          : interpolate(b, shader, getSlot(op.getBuiltin(), op.getLocation()),
                        op.getComponent(), getBarycentrics(b, shader, op));
  return narrow(b, word, op.getType());
}

//===----------------------------------------------------------------------===//
// System values
//===----------------------------------------------------------------------===//

namespace {
/// Builds one element of a system value.
using Reader = Value (*)(Builder &, Shader &, unsigned element);

struct SystemValueRow {
  SystemValue kind;
  /// The value exists in the stages that have this argument.
  Argument source;
  /// Null if the argument is the value.
  Reader read = nullptr;
};
} // namespace

static Value getSampleId(Builder &b, Shader &shader, unsigned = 0) {
  return b.ubfe(shader.get(Argument::Ancillary), 8, 4);
}

static Value getFragCoord(Builder &b, Shader &shader, unsigned i) {
  Value x = shader.get(Argument::Position, i);
  return i == 3                                    ? b.frcp(x)
         : i < 2 && shader.info.pixelCenterInteger ? b.fadd(x, -0.5)
                                                   : x;
}

static constexpr SystemValueRow systemValues[] = {
    {SystemValue::WorkgroupId, Argument::WorkgroupId},
    {SystemValue::NumWorkgroups, Argument::NumWorkgroups},
    {SystemValue::LocalInvocationId, Argument::LocalId},
    {SystemValue::LocalInvocationId, Argument::PackedLocalId,
     [](Builder &b, Shader &shader, unsigned i) {
       return b.ubfe(shader.get(Argument::PackedLocalId), 10 * i, 10);
     }},
    {SystemValue::VertexId, Argument::VertexId},
    {SystemValue::InstanceId, Argument::InstanceId},
    {SystemValue::BaseVertex, Argument::BaseVertex},
    {SystemValue::BaseInstance, Argument::BaseInstance},
    {SystemValue::DrawIndex, Argument::DrawIndex},
    {SystemValue::ViewIndex, Argument::ViewIndex},
    {SystemValue::FragCoord, Argument::Position, getFragCoord},
    {SystemValue::SampleId, Argument::Ancillary, getSampleId},
    {SystemValue::FrontFacing, Argument::FrontFace,
     [](Builder &b, Shader &shader, unsigned) {
       return b.flt(0, shader.get(Argument::FrontFace));
     }},
    {SystemValue::SamplePosition, Argument::Position,
     [](Builder &b, Shader &shader, unsigned i) {
       return b.ffract(shader.get(Argument::Position, i));
     }},
    {SystemValue::SampleMaskIn, Argument::Coverage,
     [](Builder &b, Shader &shader, unsigned) {
       Value mask = shader.get(Argument::Coverage);
       return shader.info.sampleShading
                  ? b.iand(mask, b.ishl(1, getSampleId(b, shader)))
                  : mask;
     }},
    {SystemValue::PointCoord, Argument::PerspCenter,
     [](Builder &b, Shader &shader, unsigned i) {
       return interpolate(b, shader, {"point_coord", 0}, i,
                          shader.get(Argument::PerspCenter));
     }},
    {SystemValue::PrimitiveId, Argument::PrimitiveMask,
     [](Builder &b, Shader &shader, unsigned) {
       return b.asInt(
           interpolate(b, shader, getSlot(Builtin::PrimitiveId, 0), 0));
     }},
    {SystemValue::HelperInvocation, Argument::PrimitiveMask,
     [](Builder &b, Shader &, unsigned) {
       return b.inot(amdgcn(b, "ps.live", b.getI1Type()));
     }},
};

static void addSystemValue(RewritePatternSet &patterns, Shader &shader,
                           const SystemValueRow &row) {
  nir::addExpansion<nir::SystemValueOp>(
      patterns, "amdgpu-system-value",
      [&](nir::SystemValueOp op) { return op.getKind() == row.kind; },
      [&](Builder &b, nir::SystemValueOp op) {
        // An element that nothing reads should take no register.
        auto isRead = [&](unsigned i) {
          return llvm::any_of(op->getUsers(), [&](Operation *user) {
            auto extract = llvm::dyn_cast<nir::ExtractOp>(user);
            return !extract ||
                   (extract.getIndex() == i && !extract.use_empty());
          });
        };
        SmallVector<Value, 4> elements;
        for (unsigned i = 0; i != nir::getNumElements(op.getType()); ++i)
          elements.push_back(!isRead(i)
                                 ? b.undef(nir::getElementType(op.getType()))
                             : row.read ? row.read(b, shader, i)
                                        : shader.get(row.source, i));
        return b.vec(elements);
      });
}

void ir3::amd::populateStagePatterns(RewritePatternSet &patterns,
                                     Shader &shader) {
  using nir::addExpansion;
  for (const SystemValueRow &row : systemValues)
    if (shader.has(row.source))
      addSystemValue(patterns, shader, row);
  addExpansion<nir::SystemValueOp>(
      patterns, "amdgpu-lane-number",
      [](nir::SystemValueOp op) {
        return op.getKind() == SystemValue::SubgroupInvocation;
      },
      [&](Builder &b, nir::SystemValueOp) {
        return getLane(b, shader.target);
      });
  if (shader.info.stage == Stage::Compute)
    return;
  addExpansion<nir::LoadInputOp>(
      patterns, "amdgpu-load-input",
      [](nir::LoadInputOp op) { return !op.getOffset() && !op.getVertex(); },
      [&](Builder &b, nir::LoadInputOp op) {
        return convertInput(b, shader, op);
      });
  if (shader.info.stage != Stage::Fragment)
    return;
  addExpansion<nir::DemoteOp>(
      patterns, "amdgpu-demote", nir::always, [](Builder &b, nir::DemoteOp op) {
        return amdgcn(b, "wqm.demote", {}, b.inot(op.getCondition()));
      });
  addExpansion<nir::TerminateOp>(patterns, "amdgpu-terminate", nir::always,
                                 [](Builder &b, nir::TerminateOp op) {
                                   return amdgcn(b, "kill", {},
                                                 b.inot(op.getCondition()));
                                 });
  addExpansion<nir::IsHelperOp>(patterns, "amdgpu-is-helper", nir::always,
                                [](Builder &b, nir::IsHelperOp) {
                                  return b.inot(
                                      amdgcn(b, "live.mask", b.getI1Type()));
                                });
}

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

static constexpr unsigned depthTarget = 8, nullTarget = 9, positionTarget = 12,
                          primitiveTarget = 20, parameterTarget = 32;
static constexpr unsigned maxColors = 8, maxParameters = 32;

using Outputs = std::map<std::pair<Builtin, uint32_t>, Channels>;

static bool isWritten(const Channels &channels) {
  return llvm::any_of(channels, [](Value value) { return bool(value); });
}

static SmallVector<Value, 4> fill(Builder &b, const Channels &channels) {
  return llvm::map_to_vector<4>(channels, [&](Value value) -> Value {
    return value ? value : LLVM::PoisonOp::create(b, b.getF32Type());
  });
}

static void buildExport(Builder &b, unsigned target, const Channels &channels,
                        bool isLast, bool isPixel = false) {
  unsigned mask = 0;
  for (auto [i, channel] : llvm::enumerate(channels))
    mask |= unsigned(bool(channel)) << i;
  SmallVector<Value> arguments = {b.i32(target), b.i32(mask)};
  llvm::append_range(arguments, fill(b, channels));
  arguments.append({b.boolean(isLast), b.boolean(isLast && isPixel)});
  amdgcn(b, "exp", {}, arguments);
}

static Value find(const Outputs &outputs, Builtin builtin,
                  unsigned element = 0) {
  auto found = outputs.find({builtin, element / 4});
  return found == outputs.end() ? Value() : found->second[element % 4];
}

static void exportPixel(Builder &b, Shader &shader, const Outputs &outputs) {
  SmallVector<std::pair<unsigned, Channels>> exports;
  Channels depth = {find(outputs, Builtin::FragDepth),
                    find(outputs, Builtin::FragStencilRef),
                    find(outputs, Builtin::SampleMask)};
  if (isWritten(depth))
    exports.push_back({depthTarget, depth});
  // Targets are numbered without gaps.
  json::Array colors;
  for (auto &[slot, channels] : outputs) {
    if (slot.first == Builtin::None) {
      exports.push_back({unsigned(colors.size()), channels});
      colors.push_back(slot.second);
    }
  }
  shader.record["colors"] = std::move(colors);
  shader.record["exports_depth"] =
      json::Array{bool(depth[0]), bool(depth[1]), bool(depth[2])};
  if (exports.empty())
    exports.push_back({shader.target.generation >= 11 ? 0 : nullTarget, {}});
  for (auto &[target, channels] : exports)
    buildExport(b, target, channels, &channels == &exports.back().second,
                /*isPixel=*/true);
}

static void exportPositions(Builder &b, Shader &shader,
                            const Outputs &outputs) {
  Channels position, distances[2];
  for (unsigned i = 0; i != 4; ++i) {
    Value written = find(outputs, Builtin::Position, i);
    position[i] = written ? written : b.f32(i == 3);
  }
  unsigned numClips = shader.info.clipDistances;
  for (unsigned i = 0; i != 8; ++i)
    distances[i / 4][i % 4] =
        i < numClips ? find(outputs, Builtin::ClipDistance, i)
                     : find(outputs, Builtin::CullDistance, i - numClips);
  Value layer = find(outputs, Builtin::Layer);
  if (Value viewport = find(outputs, Builtin::ViewportIndex))
    layer = b.asFloat(b.ior(b.ishl(b.asInt(viewport), 16),
                            layer ? b.asInt(layer) : b.i32(0)));

  const std::pair<StringRef, Channels> all[] = {
      {"position", position},
      {"misc", {find(outputs, Builtin::PointSize), {}, layer}},
      {"distances_0", distances[0]},
      {"distances_1", distances[1]}};
  auto written = llvm::filter_to_vector(
      all, [](const auto &named) { return isWritten(named.second); });
  for (auto [i, named] : llvm::enumerate(written))
    buildExport(b, positionTarget + i, named.second, i + 1 == written.size());
  shader.record["positions"] = json::Array(llvm::make_first_range(written));
}

/// From gfx11, parameters go through memory.
static void storeInRing(Builder &b, Shader &shader, unsigned parameter,
                        const Channels &channels) {
  constexpr unsigned coherentAndSwizzled = 1 | 8;
  Value wave = b.ubfe(shader.get(Argument::WaveInfo), 24, 4);
  Value first = b.imul(wave, shader.target.waveSize);
  amdgcn(b, "struct.buffer.store", {},
         {b.vec(fill(b, channels)),
          loadConstant(b, getWords(b, 4), shader.get(Argument::Ring), b.i32(0)),
          b.iadd(first, getLane(b, shader.target)), b.i32(16 * parameter),
          b.ishl(b.iand(shader.get(Argument::RingOffset), 0x7fff), 9),
          b.i32(coherentAndSwizzled)});
}

static bool isParameter(const Outputs::value_type &output) {
  return output.first.first != Builtin::Position &&
         output.first.first != Builtin::PointSize;
}

static void exportVertex(Builder &b, Shader &shader, const Outputs &outputs) {
  json::Array parameters;
  for (auto &[slot, channels] : llvm::make_filter_range(outputs, isParameter)) {
    if (shader.has(Argument::Ring))
      storeInRing(b, shader, parameters.size(), channels);
    else
      buildExport(b, parameterTarget + parameters.size(), channels, false);
    parameters.push_back(describe(getSlot(slot.first, slot.second)));
  }
  // Fragments may start as soon as the position is known.
  if (shader.has(Argument::Ring) && !parameters.empty())
    LLVM::FenceOp::create(b, LLVM::AtomicOrdering::release, "agent");
  shader.record["parameters"] = std::move(parameters);
  exportPositions(b, shader, outputs);
}

/// Some lanes of a primitive shader have a primitive, which they pass through,
/// and some have a vertex. Returns the end of the code for the latter.
static Operation *wrapInPrimitiveShader(Shader &shader) {
  mlir::Block &body = shader.entry.front();
  Operation *first = &body.front(), *end = body.getTerminator();
  Builder b(first);
  Value lane = getLane(b, shader.target),
        counts = shader.get(Argument::WaveInfo);
  b.ifThen(b.ult(lane, b.ubfe(counts, 8, 8)), [&] {
    buildExport(b, primitiveTarget,
                {b.asFloat(shader.get(Argument::Primitive))}, true);
  });
  mlir::Block *vertex = nullptr;
  b.ifThen(b.ult(lane, b.iand(counts, 0xff)),
           [&] { vertex = b.getInsertionBlock(); });
  vertex->getOperations().splice(vertex->begin(), body.getOperations(),
                                 first->getIterator(), end->getIterator());
  b.setInsertionPointToStart(&body);
  amdgcn(b, "init.exec", {},
         LLVM::ConstantOp::create(b, b.getI64IntegerAttr(-1)).getResult());
  return vertex->getTerminator();
}

static llvm::LogicalResult keepOutput(Shader &shader, nir::StoreOutputOp op,
                                      Outputs &outputs) {
  bool isSecond = nir::has(op.getFlags(), nir::IOFlags::DualSource);
  auto refuse = [&](StringRef what) -> llvm::LogicalResult {
    return ir3::emitRefusal(op.getLoc())
           << "unsupported " << what << " on " << shader.target.options.gpu;
  };
  if (isSecond && shader.target.generation >= 11)
    return refuse("dual-source blending");
  if (op.getOffset() || op.getVertex() ||
      op.getComponent() + nir::getNumElements(op.getValue().getType()) > 4 ||
      (shader.info.stage == Stage::Fragment &&
       op.getLocation() + isSecond >= maxColors))
    return refuse("place of an output");

  Builder b(op), top(&shader.entry.front().front());
  Channels &channels = outputs[{op.getBuiltin(), op.getLocation() + isSecond}];
  Value words =
      widen(b, op.getValue(), nir::has(op.getFlags(), nir::IOFlags::Signed));
  for (auto [word, place] : llvm::zip(
           b.elements(words), llvm::drop_begin(channels, op.getComponent()))) {
    if (!place)
      place = LLVM::AllocaOp::create(
          top, b.getType<LLVM::LLVMPointerType>(addressSpaces.privateMemory),
          b.getF32Type(), top.i32(1), /*alignment=*/4);
    LLVM::StoreOp::create(b, word, place);
  }
  if (llvm::count_if(outputs, isParameter) > maxParameters)
    return refuse("number of outputs");
  op.erase();
  return llvm::success();
}

llvm::LogicalResult ir3::amd::exportOutputs(Shader &shader) {
  if (shader.info.stage == Stage::Compute)
    return llvm::success();
  Builder b(shader.has(Argument::Primitive)
                ? wrapInPrimitiveShader(shader)
                : shader.entry.front().getTerminator());
  Outputs outputs;
  if (shader.entry
          .walk([&](nir::StoreOutputOp op) {
            return failed(keepOutput(shader, op, outputs))
                       ? mlir::WalkResult::interrupt()
                       : mlir::WalkResult::advance();
          })
          .wasInterrupted())
    return llvm::failure();
  for (auto &[slot, channels] : outputs)
    for (Value &channel : channels)
      if (channel)
        channel = LLVM::LoadOp::create(b, b.getF32Type(), channel);
  (shader.info.stage == Stage::Vertex ? exportVertex : exportPixel)(b, shader,
                                                                    outputs);
  return llvm::success();
}
