//===- TrackedWave.cpp - Forks, joins and arithmetic ----------------------===//

#include "TrackedWave.h"
#include "Dialect/NIR/IR/Approximation.h"

using namespace mlir;
using namespace nir;
using namespace ir3::exec::ref;

/// A loop that a lane may have left so many times is taken not to end.
static constexpr unsigned maxDoubtfulTrips = 300;

/// Joining this many variables takes as long as one op of a whole wave, and
/// counts as one toward the step limit.
static constexpr unsigned joinsPerStep = 16;

/// A run that has misbehaved goes on this far, to show what its inputs reach.
static constexpr uint64_t stepsAfterMisbehavior = 10'000;

static bool isInstruction(Operation *op) {
  return !isa<ModuleOp, func::FuncOp, ConstantOp, UndefOp>(op) &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

TrackedWave::TrackedWave(ModuleOp module, Tracking &tracking)
    : Wave(module, tracking.options.interpreter), tracking(tracking),
      isOtherDevice(tracking.options.isOtherDevice) {
  bool isTested = info.stage == tracking.options.stage;
  module.walk([&](Operation *op) {
    if (isTested && isInstruction(op))
      opNumbers.try_emplace(op, opNumbers.size());
    auto alu = dyn_cast<AluOp>(op);
    tracking.keepsSignedZeros |=
        !permits(alu ? alu.getFlags() : AluFlags::None, info.floatControls,
                 Permission::NoSignedZero);
    if (isa<DemoteOp, TerminateOp>(op))
      depthOp = op;
    if (auto store = dyn_cast<StoreOutputOp>(op)) {
      writesDepth |= store.getBuiltin() == Builtin::FragDepth;
      writesSampleMask |= store.getBuiltin() == Builtin::SampleMask;
    }
  });
  if (isTested)
    tracking.reached.resize(opNumbers.size());
  mergeModes(tracking.tessellation, info);
}

llvm::Error TrackedWave::run(const Launch &newLaunch,
                             MutableArrayRef<Invocation> newInvocations) {
  size_t count = newInvocations.size();
  isPlain.resize(numRows * count);
  // Most are never written, and their pages then cost nothing.
  estimateStorage.reserve(numRows * count);
  estimates = estimateStorage.data();
  lanes.assign(count, LaneState());
  fragments.assign(info.stage == Stage::Fragment ? count : 0, {});
  ownRegions.clear();
  fenced = Semantics::None;
  tracking.clock.startWave(count, subgroupSize);

  if (llvm::Error error = Wave::run(newLaunch, newInvocations))
    return error;
  if (info.stage == Stage::TessControl)
    finishPatch(*invocations[0].patch);
  for (unsigned lane = 0; lane != fragments.size(); ++lane)
    finishFragment(lane);
  return llvm::Error::success();
}

Doubt TrackedWave::getDoubt(const Cells &of, unsigned lane) const {
  Doubt doubt = Doubt::None;
  for (unsigned i = 0; i != of.numElements; ++i)
    if (size_t index = indexOf(of, lane, i); !isPlain[index])
      doubt = std::max(doubt, estimates[index].doubt);
  return doubt;
}

void TrackedWave::set(const Cells &of, unsigned lane, unsigned i,
                      const Estimate &value) {
  size_t index = indexOf(of, lane, i);
  cells[index] = value.bits;
  isPlain[index] = value.isExact() && !value.isStray && !value.isFloat();
  if (!isPlain[index])
    estimates[index] = value;
}

void TrackedWave::setAny(const Cells &of, unsigned lane, Doubt doubt) {
  for (unsigned i = 0; i != of.numElements; ++i)
    set(of, lane, i, Estimate::any(of(lane, i), of.type, doubt));
}

/// No lane that is not active can still read the result of an op.
void TrackedWave::setPlain(const Cells &of) {
  std::fill_n(&isPlain[indexOf(of, 0)], of.numElements * of.numLanes, true);
}

/// A load through a doubtful pointer may have found unwritten memory too.
void TrackedWave::actOn(const Cells &value) {
  for (unsigned i = 0; i != value.numElements; ++i)
    for (unsigned lane : active)
      if (size_t index = indexOf(value, lane, i); !isPlain[index])
        tracking.actsOnUndefined |=
            estimates[index].doubt == Doubt::Undefined ||
            (estimates[index].isAny() && value.type != ScalarType::I1);
}

void TrackedWave::misbehave(Operation *op, const Twine &message) {
  if (tracking.misbehavior.empty())
    tracking.misbehavior = describe(op, message);
}

void TrackedWave::cutShort(Operation *op, const Twine &message) {
  misbehave(op, message);
  tracking.isCutShort = true;
  fail(op, message);
}

void TrackedWave::copy(ValueRange from, ValueRange to) { arrive(from, to, {}); }

/// Copies values, and joins them in the lanes that have `arrived` another way.
/// No value is among both `from` and `to`.
void TrackedWave::arrive(ValueRange from, ValueRange to,
                         ArrayRef<uint32_t> arrived) {
  for (auto [fromValue, toValue] : llvm::zip_equal(from, to)) {
    Cells source = at(fromValue), target = at(toValue);
    for (unsigned lane : active) {
      bool isSecond = lanes[lane].forks && llvm::binary_search(arrived, lane);
      for (unsigned i = 0; i != source.numElements; ++i) {
        Estimate value = get(source, lane, i);
        set(target, lane, i,
            isSecond ? get(target, lane, i).join(value, lanes[lane].doubt)
                     : value);
      }
    }
  }
}

/// Moves the active lanes to `waiting`, where a lane may meet itself.
void TrackedWave::park(Waiting &waiting) {
  Lanes arriving = std::exchange(active, {});
  for (uint32_t lane : arriving) {
    LaneState &state = lanes[lane];
    if (!state.forks)
      continue;
    Overlay own = std::exchange(state.overlay, Overlay());
    auto [entry, isFirst] = waiting.overlays.try_emplace(lane);
    Overlay &joined = entry->second;
    if (isFirst) {
      joined = std::move(own);
      continue;
    }
    steps += (joined.size() + own.size()) / joinsPerStep;
    for (auto &[place, value] : joined)
      if (!own.contains(place))
        value = value.join(place.first->peek(place.second, value.type),
                           state.doubt);
    for (auto &[place, value] : own) {
      auto [other, isNew] = joined.try_emplace(place, value);
      other->second = other->second.join(
          isNew ? place.first->peek(place.second, value.type) : value,
          state.doubt);
    }
    if (--state.forks == 0)
      state.doubt = Doubt::None;
  }
  if (waiting.lanes.empty()) {
    waiting.lanes = std::move(arriving);
    return;
  }
  Lanes merged;
  merged.reserve(waiting.lanes.size() + arriving.size());
  std::set_union(waiting.lanes.begin(), waiting.lanes.end(), arriving.begin(),
                 arriving.end(), std::back_inserter(merged));
  waiting.lanes = std::move(merged);
}

void TrackedWave::resume(Waiting &waiting) {
  active = std::exchange(waiting.lanes, {});
  for (auto &[lane, overlay] : std::exchange(waiting.overlays, {})) {
    lanes[lane].overlay = Overlay();
    if (lanes[lane].forks) {
      lanes[lane].overlay = std::move(overlay);
      continue;
    }
    for (auto &[place, value] : overlay)
      place.first->store(place.second, value,
                         {tracking.clock, lane, Storage::Private, nullptr});
  }
}

void TrackedWave::trackIf(IfOp op) {
  Cells condition = at(op.getCondition());
  actOn(condition);
  Waiting others, done;
  for (unsigned lane : std::exchange(active, {})) {
    LaneState &state = lanes[lane];
    Doubt doubt = getDoubt(condition, lane);
    state.forks += doubt != Doubt::None;
    state.doubt = std::max(state.doubt, doubt);
    if (doubt != Doubt::None || condition(lane))
      active.push_back(lane);
    if (doubt == Doubt::None && condition(lane))
      continue;
    others.lanes.push_back(lane);
    if (doubt != Doubt::None)
      others.overlays[lane] = state.overlay;
    else if (state.forks)
      others.overlays[lane] = std::exchange(state.overlay, Overlay());
  }

  const Waiting *outer = std::exchange(yielded, &done);
  runBlock(*op.getThenBlock());
  park(done);
  resume(others);
  runBlock(*op.getElseBlock());
  park(done);
  resume(done);
  yielded = outer;
}

void TrackedWave::trackContinue(Operation *op) {
  Estimate *row = trackedLoop->next.data();
  for (Value operand : op->getOperands()) {
    Cells source = at(operand);
    for (unsigned i = 0; i != source.numElements; ++i, row += lanes.size())
      for (unsigned lane : active)
        row[lane] =
            lanes[lane].forks &&
                    llvm::binary_search(trackedLoop->continued.lanes, lane)
                ? row[lane].join(get(source, lane, i), lanes[lane].doubt)
                : get(source, lane, i);
  }
  park(trackedLoop->continued);
}

void TrackedWave::trackLoop(LoopOp op) {
  TrackedLoop state{op};
  TrackedLoop *outer = std::exchange(trackedLoop, &state);
  SmallVector<Cells> arguments;
  for (Value argument : op.getBody()->getArguments()) {
    arguments.push_back(at(argument));
    state.next.resize(state.next.size() +
                      arguments.back().numElements * lanes.size());
  }
  copy(op.getInits(), op.getBody()->getArguments());

  for (unsigned doubtfulTrips = 0; !active.empty();) {
    runBlock(*op.getBody());
    resume(state.continued);
    const Estimate *row = state.next.data();
    for (const Cells &argument : arguments)
      for (unsigned i = 0; i != argument.numElements; ++i, row += lanes.size())
        for (unsigned lane : active)
          set(argument, lane, i, row[lane]);
    if (!tracking.misbehavior.empty() && steps > stepsAfterMisbehavior)
      cutShort(op, "is not worth finishing");
    auto mayHaveLeft = [&](uint32_t lane) {
      return lanes[lane].forks && llvm::binary_search(state.broken.lanes, lane);
    };
    if (!active.empty() && llvm::all_of(active, mayHaveLeft) &&
        ++doubtfulTrips > maxDoubtfulTrips)
      cutShort(op, "may not end, since that hangs on a value that is undefined "
                   "or has no bound");
  }
  resume(state.broken);
  trackedLoop = outer;
}

/// The operands of `value` in both orders, if it comes from `opcode`.
static SmallVector<std::pair<Value, Value>, 2> getOrders(Value value,
                                                         Opcode opcode) {
  auto alu = value.getDefiningOp<AluOp>();
  if (!alu || alu.getOpcode() != opcode)
    return {};
  return {{alu->getOperand(0), alu->getOperand(1)},
          {alu->getOperand(1), alu->getOperand(0)}};
}

/// x, y and z of `x + (y - x) * z`, or nothing.
static SmallVector<Value, 3> matchMix(Value sum) {
  for (auto [x, product] : getOrders(sum, Opcode::FAdd))
    for (auto [difference, z] : getOrders(product, Opcode::FMul))
      for (auto [y, negated] : getOrders(difference, Opcode::FAdd))
        if (auto negation = negated.getDefiningOp<FNegOp>();
            negation && negation->getOperand(0) == x)
          return {x, y, z};
  return {};
}

/// Vulkan's formula is `x * (1 - z) + y * z`, which rounds even if x is y.
static Estimate widenMix(const Estimate &mix, const Estimate &x,
                         const Estimate &y, const Estimate &z) {
  if (mix.unknown || !mix.range.isFinite() || z.range.getMagnitude() == 0)
    return mix;
  double terms =
      x.range.getMagnitude() * (Interval{1, 1} - z.range).getMagnitude() +
      y.range.getMagnitude() * z.range.getMagnitude();
  double unit = Precision::of(mix.isHalf ? ScalarType::F16 : mix.type).unit;
  if (!(terms > 0))
    return mix;
  Estimate result = Estimate::between(
      mix.bits, mix.type, mix.range.widen(3 * unit * terms), mix.doubt);
  result.isHalf = mix.isHalf;
  return result;
}

void TrackedWave::trackAlu(Operation *op) {
  SmallVector<Cells, 4> operands;
  for (Value operand : op->getOperands())
    operands.push_back(at(operand));
  Cells result = at(op->getResult(0));
  AluOp alu(op);
  AluRule rule{{alu.getOpcode(), result.type, operands[0].type, alu.getFlags(),
                info.floatControls},
               operands.size() > 1 && op->getOperand(0) == op->getOperand(1),
               isOtherDevice};
  bool isTotal = keepsExact(rule);
  bool isAngle =
      isOtherDevice && isFloat(result.type) && isApproximateAngle(op);
  SmallVector<Cells, 3> mixed;
  if (isOtherDevice)
    for (Value operand : matchMix(op->getResult(0)))
      mixed.push_back(at(operand));

  size_t count = operands.size();
  uint64_t bits[4];
  Estimate inputs[4];
  for (unsigned i = 0; i != result.numElements; ++i) {
    for (unsigned lane : active) {
      bool isExact = isTotal;
      for (size_t k = 0; isExact && k != count; ++k) {
        bits[k] = operands[k](lane, i);
        isExact = isPlain[indexOf(operands[k], lane, i)];
      }
      if (isExact) {
        result(lane, i) = evaluate(rule, ArrayRef(bits, count));
        isPlain[indexOf(result, lane, i)] = true;
        continue;
      }
      for (size_t k = 0; k != count; ++k)
        inputs[k] = get(operands[k], lane, i);
      Estimate value = estimate(rule, ArrayRef(inputs, count));
      if (!mixed.empty())
        value = widenMix(value, get(mixed[0], lane, i), get(mixed[1], lane, i),
                         get(mixed[2], lane, i));
      set(result, lane, i, isAngle ? widenAngle(value) : value);
    }
  }
}

void TrackedWave::trackVectorOp(Operation *op) {
  SmallVector<Cells, 4> operands;
  for (Value operand : op->getOperands())
    operands.push_back(at(operand));
  Cells result = at(op->getResult(0));
  Opcode opcode = getOpcode(op);
  auto move = [&](unsigned lane, unsigned to, const Cells &source,
                  unsigned from) {
    size_t target = indexOf(result, lane, to);
    size_t index = indexOf(source, lane, from);
    cells[target] = cells[index];
    isPlain[target] = isPlain[index];
    if (!isPlain[index])
      estimates[target] = estimates[index];
  };

  if (opcode == Opcode::ExtractDynamic || opcode == Opcode::InsertDynamic)
    actOn(operands.back());
  for (unsigned lane : active) {
    if (opcode == Opcode::Vec) {
      for (unsigned i = 0; i != result.numElements; ++i)
        move(lane, i, operands[i], 0);
      continue;
    }
    if (opcode == Opcode::Extract) {
      move(lane, 0, operands[0], cast<ExtractOp>(op).getIndex());
      continue;
    }
    Estimate index = get(operands.back(), lane);
    Interval range = index.getUnsignedRange();
    if (range.hi >= operands[0].numElements) {
      setAny(result, lane, index.isExact() ? Doubt::Undefined : index.doubt);
    } else if (opcode == Opcode::ExtractDynamic) {
      Estimate value = get(operands[0], lane, index.bits);
      for (unsigned i = range.lo; i <= range.hi; ++i)
        value = value.join(get(operands[0], lane, i), index.doubt);
      set(result, lane, 0, value);
    } else {
      Estimate element = get(operands[1], lane);
      for (unsigned i = 0; i != result.numElements; ++i) {
        Estimate old = get(operands[0], lane, i);
        set(result, lane, i,
            !range.contains(i) ? old
            : index.isExact()  ? element
                               : old.join(element, index.doubt));
      }
    }
  }
}

void TrackedWave::execute(Operation *op) {
  auto number = opNumbers.find(op);
  if (number != opNumbers.end() && !tracking.reached[number->second] &&
      llvm::any_of(active, [&](uint32_t lane) {
        return !lanes[lane].forks && !invocations[lane].isHelper;
      }))
    tracking.reached.set(number->second);

  using enum Opcode;
  switch (getOpcode(op)) {
  case Constant:
    Wave::execute(op);
    return setPlain(at(op->getResult(0)));
  case Undef:
    Wave::execute(op);
    for (unsigned lane : active)
      setAny(at(op->getResult(0)), lane, Doubt::Undefined);
    return;
  case Vec:
  case Extract:
  case ExtractDynamic:
  case InsertDynamic:
    return trackVectorOp(op);

  case If:
    return trackIf(cast<IfOp>(op));
  case Loop:
    return trackLoop(cast<LoopOp>(op));
  case Yield:
    return arrive(op->getOperands(), op->getParentOp()->getResults(),
                  yielded->lanes);
  case Break:
    arrive(op->getOperands(), trackedLoop->loop.getResults(),
           trackedLoop->broken.lanes);
    return park(trackedLoop->broken);
  case Continue:
    return trackContinue(op);
  case Foreign:
    return executeForeign(op);

  case Barrier:
    return trackBarrier(cast<BarrierOp>(op));
  case Resource:
  case BufferSize:
  case Variable:
  case Global:
  case BufferPtr:
  case AddressToPtr:
  case PtrToAddress:
  case Deref:
    return trackPointerOp(op);
  case PtrLoad:
  case PtrStore:
  case PtrAtomic:
    return trackAccess(op);
  case Tex:
    return trackTex(cast<TexOp>(op));
  case ImageLoad:
    return trackImageOp(cast<ImageLoadOp>(op));
  case ImageStore:
    return trackImageOp(cast<ImageStoreOp>(op));
  case ImageAtomic:
    return trackImageOp(cast<ImageAtomicOp>(op));

  case SystemValue:
  case LoadInput:
  case LoadOutput:
  case StoreOutput:
  case Demote:
  case Terminate:
  case IsHelper:
  case EmitVertex:
  case EndPrimitive:
    return trackStageOp(op);

  case Derivative:
    return trackDerivative(cast<DerivativeOp>(op));
  case Ballot:
  case Elect:
  case Vote:
  case ReadFirst:
  case ReadWhere:
  case Shuffle:
  case Scan:
    return forEachGroup(active, subgroupSize, [&](ArrayRef<uint32_t> members) {
      trackSubgroupOp(op, members);
    });

  default:
    if (isa<AluOp>(op))
      return trackAlu(op);
    return fail(op, "is not one that the importer makes");
  }
}
