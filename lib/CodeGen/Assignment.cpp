//===- Assignment.cpp - Give each value of one file a register ------------===//

#include "CodeGen/Assignment.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace ir3::codegen;
using Group = Coalescing::Group;
using Piece = Coalescing::Piece;

static constexpr uint32_t none = FlatRegion::none;

Assignment::Assignment(const ConstrainedRegion &region,
                       const RegisterFile &file, unsigned limit,
                       unsigned widest)
    : region(region), file(file), limit(limit),
      numPoints(2 * region.ops.size()), coalescing(region, file, limit, widest),
      taken(numPoints), shadowed(numPoints), origins(coalescing.groups.size()) {
  closeGap();
  findShadows();
}

/// An op that lingers reads its operands, and writes even its unused results,
/// some time after it is issued. Reusing those registers needs a wait, which is
/// free once the op's results have been waited for.
void Assignment::findShadows() {
  shadows.resize(coalescing.pieces.size());
  castsLong.resize(shadows.size());
  std::vector<uint32_t> firstUser(region.values.size(), none);
  const Coalescing::Copy *copy =
      coalescing.copies.data() + coalescing.copies.size();
  for (uint32_t index = region.ops.size(); index--;) {
    const FlatRegion::Op &op = region.ops[index];
    Segment shadow = {};
    if (unsigned lingers = region.constraints[index].lingers) {
      uint32_t last = index + lingers;
      for (uint32_t result : op.results)
        last = std::min(last, firstUser[result]);
      shadow = {2 * index + 2, std::min(2 * last, numPoints)};
    }
    auto cast = [&](uint32_t piece) {
      if (shadow.start < shadow.end)
        shadows[piece] = {shadow.end > shadows[piece].start
                              ? shadow.start
                              : shadows[piece].start,
                          std::max(shadow.end, shadows[piece].end)};
    };
    const Constraints &constraints = region.constraints[index];
    auto markIfTied = [&](uint32_t operand, uint32_t piece) {
      if (constraints.lingersLong && !constraints.runs.empty())
        if (const Run &run = constraints.runs.front();
            run.kind == Run::Tied && operand - run.firstOperand < run.size)
          castsLong.set(piece);
    };
    for (uint32_t result : op.results)
      if (!region.values[result].isUsed) {
        cast(result);
        if (constraints.lingersLong)
          castsLong.set(result);
      }
    for (auto [operand, use] : llvm::enumerate(region.usesOf(op)))
      if (use.value != none) {
        cast(use.value);
        markIfTied(operand, use.value);
        firstUser[use.value] = index;
      }
    while (copy != coalescing.copies.data() && copy[-1].op == index) {
      cast((--copy)->piece);
      markIfTied(copy->operand, copy->piece);
    }
  }
  for (auto [shadow, piece] : llvm::zip(shadows, coalescing.pieces))
    if (piece.width)
      shadow.start = std::max(shadow.start, piece.segments.back().end);
}

/// Most shaders never reach the top of a large file.
void Assignment::grow(unsigned units) {
  taken.grow(units);
  shadowed.grow(units);
}

void Assignment::closeGap() {
  grow(file.gap.last);
  take(file.gap.first, file.gap.size(), {0, numPoints});
}

/// The first point of `segment` that is taken, or else its end.
uint32_t Assignment::freeUntil(unsigned unit, unsigned width, Segment segment) {
  for (unsigned i = 0; i < width; ++i)
    segment.end = taken.findFirst(unit + i, segment);
  return segment.end;
}

void Assignment::take(unsigned unit, unsigned width, Segment segment) {
  for (unsigned i = 0; i < width; ++i)
    taken.set(unit + i, segment);
}

void Assignment::reserve(Storage reg) {
  if (reg.file != file.id)
    return;
  reserved.push_back(reg);
  grow(reg.unit - file.firstUnit + reg.width);
  take(reg.unit - file.firstUnit, reg.width, {0, numPoints});
}

/// How many waits the group would cause at `origin`, if it fits there.
inline std::optional<unsigned> Assignment::rate(const Group &group,
                                                int origin) {
  unsigned waits = 0;
  for (uint32_t member : group.members) {
    const Piece &piece = coalescing.pieces[member];
    unsigned unit = origin + piece.offset;
    for (Segment segment : piece.segments)
      if (freeUntil(unit, piece.width, segment) < segment.end)
        return std::nullopt;
    if (Segment shadow = shadows[member];
        closesLongShadows && castsLong[member] &&
        freeUntil(unit, piece.width, shadow) < shadow.end)
      return std::nullopt;

    waits += shadowed.test(unit, piece.segments.front().start);
    // The instruction's own result may take its source's register.
    if (Segment shadow = shadows[member];
        shadow.start < shadow.end && !taken.test(unit, shadow.start - 1))
      waits += freeUntil(unit, piece.width, shadow) < shadow.end;
  }
  return waits;
}

void Assignment::commit(uint32_t group, int origin) {
  origins[group] = origin;
  for (uint32_t member : coalescing.groups[group].members) {
    const Piece &piece = coalescing.pieces[member];
    unsigned unit = origin + piece.offset;
    for (Segment segment : piece.segments)
      take(unit, piece.width, segment);
    if (closesLongShadows && castsLong[member])
      take(unit, piece.width, shadows[member]);
    if (Segment shadow = shadows[member]; shadow.start < shadow.end)
      for (unsigned i = 0; i < piece.width; ++i)
        shadowed.set(unit + i, shadow);
  }
}

/// Those of the op that defines `piece`, if there is one.
static const Constraints *getDefinition(const ConstrainedRegion &region,
                                        uint32_t piece) {
  return piece < region.values.size() && region.values[piece].op != none
             ? &region.constraints[region.values[piece].op]
             : nullptr;
}

/// The units that the group may use.
unsigned Assignment::getTop(const Group &group, unsigned budget) const {
  unsigned width = coalescing.pieces[group.members.front()].width;
  uint16_t registers = file.numRegisters;
  for (uint32_t member : group.members)
    if (const Constraints *definition = getDefinition(region, member);
        definition && definition->numRegisters)
      registers = std::min(registers, definition->numRegisters);
  return std::min(budget, registers * width);
}

bool Assignment::placeWhole(uint32_t id, unsigned budget) {
  const Group &group = coalescing.groups[id];
  int width = coalescing.pieces[group.members.front()].width;
  bool isRun = group.end - group.lowest > width;
  if (!isRun && (tactic.isTight || width < file.fullWidth))
    return placeScalar(id, budget);
  bool heeds = isRun ? tactic.runsHeedShadows : tactic.scalarsHeedShadows;
  int top = getTop(group, budget), best = 0;
  unsigned fewestWaits = ~0U;
  // One look rules most places out.
  const Piece &first = coalescing.pieces[group.members.front()];
  uint32_t start = first.segments.front().start;
  for (int origin = -group.lowest; origin + group.end <= top && fewestWaits;
       origin += width)
    if (!taken.test(origin + first.offset, start))
      if (std::optional<unsigned> waits = rate(group, origin);
          waits && *waits < fewestWaits) {
        best = origin;
        fewestWaits = heeds ? *waits : 0;
      }
  if (fewestWaits != ~0U)
    commit(id, best);
  return fewestWaits != ~0U;
}

/// A narrow value takes a register whose other half is in use anyway. The
/// tightest gap is the one that is wanted again soonest, which leaves the long
/// gaps for the long lives.
bool Assignment::placeScalar(uint32_t id, unsigned budget) {
  // In points. Longer gaps count as equal.
  constexpr uint32_t longestGap = 512;
  const Group &group = coalescing.groups[id];
  int width = group.end - group.lowest;
  Segment life = {none, 0};
  for (uint32_t member : group.members) {
    const Segments &segments = coalescing.pieces[member].segments;
    life = {std::min(life.start, segments.front().start),
            std::max(life.end, segments.back().end)};
  }

  uint64_t lowest = ~0ULL;
  int top = getTop(group, budget), best = 0;
  for (int unit = 0; unit + width <= top && lowest; unit += width) {
    if (taken.test(unit, life.start) || taken.test(unit, life.end - 1))
      continue;
    uint64_t cost = 0;
    if (width < file.fullWidth)
      for (uint32_t point :
           {life.start, (life.start + life.end) / 2, life.end - 1})
        cost += uint64_t(!taken.test(unit ^ 1, point)) << 32;
    std::optional<unsigned> waits;
    if (cost >= lowest || !(waits = rate(group, unit - group.lowest)))
      continue;
    cost |= uint64_t(tactic.scalarsHeedShadows ? *waits : 0) << 40;
    if (tactic.isTight)
      cost |=
          freeUntil(unit, width,
                    {life.end, std::min(life.end + longestGap, numPoints)}) -
          life.end;
    if (cost < lowest) {
      best = unit - group.lowest;
      lowest = cost;
    }
  }
  if (lowest != ~0ULL)
    commit(id, best);
  return lowest != ~0ULL;
}

bool Assignment::placeSplit(uint32_t id, unsigned budget) {
  // In points. Each part must get past the op that it starts at.
  constexpr uint32_t shortestPart = 3;
  const Group &group = coalescing.groups[id];
  uint32_t value = group.members.front();
  if (file.isPerWave || group.members.size() > 1 ||
      value >= region.values.size() || region.values[value].isGlobal)
    return false;

  const Piece &piece = coalescing.pieces[value];
  Segment rest = piece.segments.front();
  llvm::SmallVector<std::pair<unsigned, Segment>, 3> parts;
  while (parts.empty() || parts.back().second.end < rest.end) {
    unsigned best = 0, top = getTop(group, budget);
    uint32_t reach = 0;
    for (unsigned unit = 0; unit + piece.width <= top; unit += piece.width)
      if (uint32_t end = freeUntil(unit, piece.width, rest); end > reach) {
        best = unit;
        reach = end;
      }
    // The move goes before an op, and both registers are taken as that reads.
    bool isLast = reach == rest.end;
    uint32_t end = isLast ? reach : (reach - 1) | 1;
    if (!isLast && reach && region.constraints[end / 2].isJoined)
      end = reach = end - 2;
    if (parts.size() == tactic.mostParts ||
        (!isLast && (reach < rest.start + shortestPart ||
                     region.constraints[end / 2].isInput)))
      return false;
    parts.push_back({best, {rest.start, end}});
    rest.start = end - 1;
  }

  origins[id] = parts.front().first - piece.offset;
  for (auto [index, part] : llvm::enumerate(parts)) {
    take(part.first, piece.width, part.second);
    if (index)
      splits.push_back({part.second.start / 2, value, part.first});
  }
  return true;
}

/// The groups in the order in which they are placed: by turn, then by start.
std::vector<uint32_t> Assignment::sortGroups() const {
  enum Turn : uint64_t {
    /// The latest first.
    Failed,
    /// What asks to go first, and groups that a third of the file or more is
    /// closed to.
    Constrained,
    /// With `Tactic::runsFirst`.
    Runs,
    /// Runs, and values that live in several blocks. Neither can be split.
    Early,
    /// Before full scalars, which can also use the part without narrow names.
    Narrow,
    Split,
    Scalars
  };
  // In points.
  constexpr uint32_t longLife = 32;
  std::vector<std::pair<uint64_t, uint32_t>> keys;
  for (auto [id, group] : llvm::enumerate(coalescing.groups)) {
    if (group.members.empty() || id == coalescing.fixedGroup)
      continue;
    uint32_t start = none, first = group.members.front();
    bool goesFirst = false;
    for (uint32_t member : group.members) {
      start = std::min(start, coalescing.pieces[member].segments.front().start);
      if (const Constraints *definition = getDefinition(region, member))
        goesFirst |= definition->goesFirst;
    }
    const Piece &piece = coalescing.pieces[first];
    bool isRun = group.end - group.lowest > piece.width;
    Turn turn = piece.width < file.fullWidth ? Narrow : Scalars;
    bool isConstrained = getTop(group, limit) < limit * 2 / 3;
    if (goesFirst || (isConstrained && !tactic.runsFirst))
      turn = Constrained;
    else if (group.members.size() > 1 || first >= region.values.size() ||
             region.values[first].isGlobal)
      turn = tactic.runsFirst && isRun ? Runs : Early;
    else if (tactic.longFirst && piece.segments.back().end - start > longLife)
      turn = Early;
    else if (!wasSplit.empty() && wasSplit[id])
      turn = std::min(turn, Split);
    if (const auto *failure = llvm::find(failures, id);
        failure != failures.end()) {
      turn = Failed;
      start = failures.end() - failure;
    }
    // With `runsFirst`, the constrained groups take all their turns first.
    uint64_t isLater = turn > Constrained && !isConstrained;
    keys.emplace_back(isLater << 40 | turn << 32 | start, id);
  }
  llvm::sort(keys);
  auto ids = llvm::make_second_range(keys);
  return {ids.begin(), ids.end()};
}

llvm::SmallVector<mlir::Value> Assignment::place(unsigned budget) {
  isUsed = true;
  grow(std::max<int>(llvm::alignTo(budget, file.fullWidth),
                     coalescing.groups[coalescing.fixedGroup].end));
  commit(coalescing.fixedGroup, 0);
  llvm::SmallVector<mlir::Value> unplaced;
  for (uint32_t group : sortGroups()) {
    if (!placeWhole(group, budget) && !placeSplit(group, budget)) {
      llvm::erase(failures, group);
      failures.push_back(group);
      for (uint32_t member : coalescing.groups[group].members)
        if (member < region.values.size())
          unplaced.push_back(region.values[member].value);
      for (Coalescing::Copy copy : coalescing.copies)
        if (coalescing.pieces[copy.piece].group == group)
          unplaced.push_back(region.ops[copy.op].op->getOperand(copy.operand));
      if (!file.isPerWave)
        return unplaced;
    }
  }
  return unplaced.empty() ? planEdges() : unplaced;
}

bool Assignment::placeSomehow(unsigned budget) {
  static constexpr Tactic tactics[] = {{.runsFirst = true},
                                       {.runsFirst = true,
                                        .isTight = true,
                                        .runsHeedShadows = false,
                                        .mostParts = 8},
                                       {.runsFirst = true,
                                        .isTight = true,
                                        .runsHeedShadows = false,
                                        .scalarsHeedShadows = false,
                                        .mostParts = 8},
                                       {.longFirst = true,
                                        .isTight = true,
                                        .runsHeedShadows = false,
                                        .scalarsHeedShadows = false,
                                        .mostParts = 8}};
  constexpr unsigned opsPerMove = 50;
  const Tactic *best = nullptr;
  size_t fewest = SIZE_MAX;
  llvm::SmallVector<uint32_t> itsFailures;
  for (const Tactic &next : tactics) {
    clear();
    tactic = next;
    if (!place(budget).empty())
      continue;
    if (splits.size() * opsPerMove <= region.ops.size())
      return true;
    if (splits.size() < fewest) {
      best = &next;
      fewest = splits.size();
      itsFailures = failures;
    }
  }
  if (!best)
    return false;
  clear();
  tactic = *best;
  failures = std::move(itsFailures);
  return place(budget).empty();
}

bool Assignment::placeWithoutLongWaits(unsigned budget) {
  if (castsLong.none())
    return false;
  llvm::SaveAndRestore closes(closesLongShadows, true);
  if (placeSomehow(budget))
    return true;
  failures.clear();
  return false;
}

void Assignment::clear() {
  if (!std::exchange(isUsed, false))
    return;
  taken.clear();
  shadowed.clear();
  closeGap();
  for (Storage reg : std::exchange(reserved, {}))
    reserve(reg);
  splits.clear();
  edges.clear();
}

void Assignment::startAgain() {
  tactic.runsFirst ^= tactic.isTight;
  tactic.isTight = !tactic.isTight;
  wasSplit.resize(coalescing.groups.size());
  for (Split split : splits)
    wasSplit.set(coalescing.pieces[split.value].group);
  clear();
  llvm::fill(shadows, Segment());
}

Storage Assignment::getStorageOf(uint32_t id) const {
  const Piece &piece = coalescing.pieces[id];
  return file.at(origins[piece.group] + piece.offset, piece.width);
}

/// The registers that are neither live at op `op`, an edge, nor written there.
llvm::SmallVector<Storage>
Assignment::getSpares(unsigned width, uint32_t op,
                      llvm::ArrayRef<Storage> arguments) {
  grow(limit);
  Segment moment{2 * op, 2 * op + 2};
  for (Storage reg : arguments)
    take(reg.unit - file.firstUnit, reg.width, moment);
  unsigned top = std::min(limit, width * file.numRegisters);
  llvm::SmallVector<Storage> spares;
  for (unsigned unit = 0; unit + width <= top; unit += width)
    if (freeUntil(unit, width, moment) == moment.end)
      spares.push_back(file.at(unit, width));
  return spares;
}

/// Returns the arguments of the first edge that cannot be planned.
llvm::SmallVector<mlir::Value> Assignment::planEdges() {
  // A value that is split lives in one block, so an edge sees its last part.
  llvm::SmallDenseMap<uint32_t, uint32_t> lastUnits;
  for (Split split : splits)
    lastUnits[split.value] = split.unit;
  auto locate = [&](uint32_t value) -> std::optional<Storage> {
    if (!region.weight(value, file.id))
      return std::nullopt;
    if (auto last = lastUnits.find(value); last != lastUnits.end())
      return file.at(last->second, region.values[value].storage.width);
    return getStorageOf(value);
  };

  for (const FlatRegion::Block &block : region.blocks) {
    if (block.block->args_empty())
      continue;
    for (uint32_t predecessor : block.predecessors) {
      uint32_t index = region.blocks[predecessor].ops.last - 1;
      const FlatRegion::Op &edge = region.ops[index];
      llvm::SmallVector<Storage> arguments;
      llvm::SmallVector<ParallelCopy::Move> moves;
      for (auto [operand, use, argument] : llvm::zip(
               edge.op->getOpOperands(), region.usesOf(edge), block.arguments))
        if (std::optional<Storage> to = locate(argument)) {
          arguments.push_back(*to);
          if (!region.machine->isUndefined(operand.get()))
            moves.push_back(
                {operand.getOperandNumber(), locate(use.value), *to});
        }
      std::optional<ParallelCopy> copy = ParallelCopy::plan(
          std::move(moves), file.canSwap,
          [&](unsigned width) { return getSpares(width, index, arguments); });
      if (!copy)
        return llvm::to_vector_of<mlir::Value>(block.block->getArguments());
      edges[index] = std::move(*copy);
    }
  }
  return {};
}

bool Assignment::apply() {
  const AllocatedMachine &machine = *region.machine;
  for (auto [id, value] : llvm::enumerate(region.values))
    if (coalescing.pieces[id].width)
      machine.setStorage(value.value, getStorageOf(id));

  llvm::sort(splits, [](Split x, Split y) {
    return std::tie(x.op, x.value) < std::tie(y.op, y.value);
  });
  llvm::ArrayRef<Split> nextSplits = splits;
  llvm::ArrayRef<Coalescing::Copy> nextCopies = coalescing.copies;
  llvm::SmallDenseMap<uint32_t, mlir::Value> moved;
  llvm::SmallVector<mlir::Operation *> idle;

  for (auto [index, op] : llvm::enumerate(region.ops)) {
    while (!nextSplits.empty() && nextSplits.front().op == index) {
      Split split = nextSplits.consume_front();
      const FlatRegion::Value &value = region.values[split.value];
      mlir::Value now =
          machine.createCopy(moved.lookup_or(split.value, value.value),
                             file.at(split.unit, value.storage.width), op.op);
      moved[split.value] = now;
    }
    if (!moved.empty())
      for (auto [operand, use] :
           llvm::zip(op.op->getOpOperands(), region.usesOf(op)))
        if (mlir::Value now =
                use.value == none ? nullptr : moved.lookup(use.value))
          operand.set(now);

    while (!nextCopies.empty() && nextCopies.front().op == index) {
      Coalescing::Copy copy = nextCopies.consume_front();
      mlir::OpOperand &operand = op.op->getOpOperand(copy.operand);
      operand.set(
          machine.createCopy(operand.get(), getStorageOf(copy.piece), op.op));
    }

    if (op.op->getNumSuccessors()) {
      if (auto edge = edges.find(index); edge != edges.end())
        edge->second.emit(op.op, machine);
    } else if (region.constraints[index].isCopy &&
               region.weight(region.uses[op.uses.first].value, file.id) &&
               op.op->getOperand(0).getType() ==
                   op.op->getResult(0).getType()) {
      idle.push_back(op.op);
    }
  }
  for (mlir::Operation *copy : idle) {
    copy->getResult(0).replaceAllUsesWith(copy->getOperand(0));
    copy->erase();
  }
  return !splits.empty() || !coalescing.copies.empty() || !idle.empty() ||
         llvm::any_of(edges, [](auto &edge) { return !edge.second.empty(); });
}

bool ir3::codegen::assignWithin(const ConstrainedRegion &region,
                                const RegisterFile &file, unsigned limit) {
  // Once one order fits, a few more are enough to save most of the splits.
  constexpr unsigned orders = 10, ordersToSave = 4;
  std::optional<Assignment> best;
  for (unsigned widest : {Coalescing::usualWidest, 1U}) {
    Assignment assignment(region, file, limit, widest);
    for (unsigned order = 0; order < (best ? ordersToSave : orders); ++order) {
      if (order)
        assignment.startAgain();
      if (!assignment.place(limit).empty())
        continue;
      if (!assignment.getNumSplits()) {
        assignment.apply();
        return true;
      }
      if (!best || assignment.getNumSplits() < best->getNumSplits())
        best.emplace(assignment);
    }
    if (best) {
      best->apply();
      return true;
    }
  }
  return false;
}
