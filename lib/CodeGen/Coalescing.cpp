//===- Coalescing.cpp - Decide which values share registers ---------------===//

#include "CodeGen/Coalescing.h"

using namespace ir3::codegen;
using llvm::ArrayRef;

static constexpr uint32_t none = FlatRegion::none;

static const Segment *firstEndingAfter(const Segments &lane, uint32_t point) {
  return llvm::partition_point(
      lane, [&](Segment segment) { return segment.end <= point; });
}

static bool overlaps(const Segments &lane, Segment segment) {
  const Segment *next = firstEndingAfter(lane, segment.start);
  return next != lane.end() && next->start < segment.end;
}

Coalescing::Coalescing(const ConstrainedRegion &region,
                       const RegisterFile &file, unsigned limit,
                       unsigned widest)
    : pieces(region.values.size()), region(region), file(file), limit(limit),
      widestGroup(widest * file.fullWidth) {
  findSegments();
  if (file.isPerWave)
    takeHulls();

  groups.reserve(pieces.size() + 16);
  fixedGroup = addGroup();
  for (uint32_t value = 0; value < pieces.size(); ++value) {
    Storage storage = region.values[value].storage;
    if (!isOurs(value))
      continue;
    if (storage.isPlaced())
      addMember(fixedGroup, value, storage.unit - file.firstUnit);
    else
      addMember(addGroup(), value, 0);
  }
  for (uint32_t op = 0; op < region.ops.size(); ++op)
    enterFixedRegisters(op);
  for (uint32_t op = 0; op < region.ops.size(); ++op) {
    groupResults(op);
    groupOperands(op);
  }
  groupPreferences();
}

void Coalescing::findSegments() {
  for (auto [piece, value] : llvm::zip(pieces, region.values))
    piece.width = value.storage.file == file.id ? value.storage.width : 0;
  // A span that ends within a block is extended to the last use there.
  for (auto [value, borders] : region.spans) {
    if (!isOurs(value))
      continue;
    FlatRegion::Range first = region.blocks[borders.first / 2].ops,
                      last = region.blocks[(borders.last - 1) / 2].ops;
    pieces[value].segments.push_back({2 * first.first, borders.last % 2
                                                           ? 2 * last.first + 1
                                                           : 2 * last.last});
  }
  auto define = [&](uint32_t value, Segment segment) {
    if (!isOurs(value))
      return;
    if (Segments &segments = pieces[value].segments; segments.empty())
      segments.push_back(segment);
    else
      segments.front().start = segment.start;
  };
  auto kill = [&](uint32_t value, uint32_t point) {
    auto hasStarted = [&](Segment segment) { return segment.start <= point; };
    if (isOurs(value))
      llvm::partition_point(pieces[value].segments, hasStarted)[-1].end =
          point + 1;
  };

  for (const FlatRegion::Block &block : region.blocks) {
    for (uint32_t value : block.arguments)
      define(value, {2 * block.ops.first, 2 * block.ops.first + 1});
    for (uint32_t index : block.ops) {
      const FlatRegion::Op &op = region.ops[index];
      for (FlatRegion::Use use : region.usesOf(op))
        if (use.kills)
          kill(use.value, 2 * index);
      const Constraints &constraints = region.constraints[index];
      uint32_t start =
          constraints.isInput ? 0 : 2 * index + !constraints.writesEarly;
      for (uint32_t value : op.results)
        define(value, {start, 2 * index + 2});
    }
  }
}

/// If the wave has one copy of a register, it must last through blocks
/// that the lanes which want it skip. Those lie within its first and last
/// point.
void Coalescing::takeHulls() {
  for (auto [piece, value] : llvm::zip(pieces, region.values)) {
    if (!piece.width)
      continue;
    Segment hull{piece.segments.front().start, piece.segments.back().end};
    if (value.op == none)
      for (uint32_t predecessor : region.blocks[value.block].predecessors) {
        uint32_t end = 2 * region.blocks[predecessor].ops.last;
        hull = {std::min(hull.start, end - 1), std::max(hull.end, end)};
      }
    piece.segments = {hull};
  }
}

uint32_t Coalescing::addGroup() {
  groups.emplace_back();
  return groups.size() - 1;
}

void Coalescing::addMember(uint32_t id, uint32_t member, int offset) {
  Group &group = groups[id];
  Piece &piece = pieces[member];
  piece.group = id;
  piece.offset = offset;
  bool isFirst = group.members.empty();
  group.lowest = isFirst ? offset : std::min(group.lowest, offset);
  group.end = std::max(isFirst ? offset : group.end, offset + piece.width);
  group.members.push_back(member);
  if (isFirst && id != fixedGroup)
    return;

  auto enter = [&](const Piece &entering) {
    // Only the fixed group mixes widths, and there a narrow value keeps full
    // ones out.
    int key =
        id == fixedGroup ? entering.offset & -file.fullWidth : entering.offset;
    auto lane = llvm::find_if(
        group.lanes, [&](const auto &each) { return each.first == key; });
    Segments &taken = lane == group.lanes.end()
                          ? group.lanes.emplace_back(key, Segments()).second
                          : lane->second;
    for (Segment segment : entering.segments) {
      auto *first =
          const_cast<Segment *>(firstEndingAfter(taken, segment.start));
      if (first != taken.end() && first->start < segment.end)
        *first = {std::min(first->start, segment.start),
                  std::max(first->end, segment.end)};
      else
        taken.insert(first, segment);
    }
  };
  if (group.lanes.empty() && !isFirst)
    enter(pieces[group.members.front()]);
  enter(piece);
}

const Segments *Coalescing::findLane(uint32_t id, int offset) const {
  const Group &group = groups[id];
  if (group.lanes.empty() && !group.members.empty()) {
    const Piece &only = pieces[group.members.front()];
    return only.offset == offset ? &only.segments : nullptr;
  }
  for (const auto &[key, taken] : group.lanes)
    if (key == offset)
      return &taken;
  return nullptr;
}

/// Whether the file has these units.
bool Coalescing::exists(int first, int end) const {
  return first >= 0 && end <= limit &&
         (end <= int(file.gap.first) || first >= int(file.gap.last));
}

/// Whether `group` could join the fixed group, if that had no members.
bool Coalescing::canFix(const Group &group, int shift) const {
  if (!exists(group.lowest + shift, group.end + shift) ||
      pieces[group.members.front()].width < file.fullWidth)
    return false;
  for (Claim claim : claims)
    for (uint32_t member : group.members)
      if (const Piece &piece = pieces[member];
          piece.offset + shift >= claim.first &&
          piece.offset + shift < claim.end &&
          overlaps(piece.segments, {2 * claim.op, 2 * claim.op + 1}))
        return false;
  return true;
}

/// Whether `from` can join `into`, with `shift` added to its offsets.
bool Coalescing::canMerge(uint32_t into, uint32_t from, int shift,
                          int widest) const {
  if (into == from)
    return shift == 0;
  if (from == fixedGroup ||
      (into != fixedGroup &&
       groups[from].members.size() > groups[into].members.size()))
    return canMerge(from, into, -shift, widest);

  const Group &large = groups[into], &small = groups[from];
  if (small.members.empty())
    return true;
  if (into == fixedGroup) {
    if (!canFix(small, shift))
      return false;
  } else if (std::max(large.end, small.end + shift) -
                 std::min(large.lowest, small.lowest + shift) >
             std::max({widest, large.end - large.lowest,
                       small.end - small.lowest})) {
    return false;
  }

  for (uint32_t member : small.members)
    if (const Segments *taken = findLane(into, pieces[member].offset + shift))
      for (Segment segment : pieces[member].segments)
        if (overlaps(*taken, segment))
          return false;
  return true;
}

void Coalescing::merge(uint32_t into, uint32_t from, int shift) {
  if (into == from)
    return;
  if (from == fixedGroup ||
      (into != fixedGroup &&
       groups[from].members.size() > groups[into].members.size()))
    return merge(from, into, -shift);
  for (uint32_t member : std::exchange(groups[from], {}).members)
    addMember(into, member, pieces[member].offset + shift);
}

/// Goes before all merging, so that no choice stands in the way of a demand.
void Coalescing::enterFixedRegisters(uint32_t op) {
  for (const Run &run : region.constraints[op].runs)
    if (run.kind == Run::Fixed && run.storage.file == file.id) {
      int first = run.storage.unit - file.firstUnit;
      claims.push_back({op, first, first + run.size * run.storage.width});
    }
  for (Storage clobber : region.constraints[op].clobbers)
    if (clobber.file == file.id) {
      pieces.push_back({{{2 * op + 1, 2 * op + 2}}, 0, 0, clobber.width});
      addMember(fixedGroup, pieces.size() - 1, clobber.unit - file.firstUnit);
    }
}

void Coalescing::groupResults(uint32_t index) {
  const FlatRegion::Op &op = region.ops[index];
  uint32_t first = op.results.first;
  if (op.results.size() < 2 || !isOurs(first) ||
      pieces[first].group == fixedGroup ||
      region.constraints[index].scattersResults)
    return;
  for (uint32_t value = first + 1; value < op.results.last; ++value)
    merge(pieces[first].group, pieces[value].group,
          (value - first) * pieces[first].width);
}

/// Puts operands in consecutive registers, at `offset` of `group` if given.
void Coalescing::groupRun(uint32_t op, const Run &shape, uint32_t group,
                          int offset) {
  unsigned firstOperand = shape.firstOperand, size = shape.size;
  ArrayRef<FlatRegion::Use> run =
      region.usesOf(region.ops[op]).slice(firstOperand, size);
  int width = shape.storage.width;
  int widest = std::max<int>(widestGroup, size * width);
  Segment moment{2 * op, 2 * op + 1};
  auto sitsAt = [&](unsigned index, uint32_t id, int origin) {
    uint32_t value = run[index].value;
    return isOurs(value) && pieces[value].group == id &&
           pieces[value].offset == origin + int(index) * width;
  };

  for (auto [index, use] : llvm::enumerate(run)) {
    if (!isOurs(use.value) || sitsAt(index, group, offset))
      continue;
    // The operand's group must leave room for the others, or for their copies.
    uint32_t candidate = pieces[use.value].group;
    int origin = pieces[use.value].offset - int(index) * width;
    bool leavesRoom = llvm::all_of(llvm::seq(size), [&](unsigned other) {
      const Segments *taken = findLane(candidate, origin + other * width);
      return sitsAt(other, candidate, origin) || !taken ||
             !overlaps(*taken, moment);
    });
    bool outgrowsFixed = candidate == fixedGroup &&
                         (!exists(origin, origin + size * width) ||
                          (width < file.fullWidth &&
                           !llvm::all_of(
                               llvm::seq(size),
                               [&](unsigned other) {
                                 return sitsAt(other, candidate, origin);
                               })));
    if (!leavesRoom || outgrowsFixed ||
        (group != none && !canMerge(group, candidate, offset - origin, widest)))
      continue;
    if (group != none)
      merge(group, candidate, offset - origin);
    group = pieces[use.value].group;
    offset = pieces[use.value].offset - int(index) * width;
  }

  if (group == none)
    group = addGroup();
  for (unsigned index = 0; index < size; ++index) {
    if (sitsAt(index, group, offset))
      continue;
    copies.push_back({op, firstOperand + index, uint32_t(pieces.size())});
    pieces.push_back({{moment}, 0, 0, uint8_t(width)});
    addMember(group, pieces.size() - 1, offset + index * width);
  }
}

void Coalescing::groupOperands(uint32_t op) {
  for (const Run &run : region.constraints[op].runs) {
    if (run.storage.file != file.id)
      continue;
    if (run.kind == Run::Fixed) {
      claims.erase(claims.begin());
      groupRun(op, run, fixedGroup, run.storage.unit - file.firstUnit);
    } else if (run.kind == Run::Tied) {
      const Piece &result = pieces[region.ops[op].results.first];
      groupRun(op, run, result.group, result.offset);
    } else {
      groupRun(op, run, none, 0);
    }
  }
}

void Coalescing::prefer(uint32_t first, uint32_t second) {
  if (!isOurs(first) || !isOurs(second))
    return;
  const Piece &a = pieces[first], &b = pieces[second];
  if (canMerge(a.group, b.group, a.offset - b.offset, widestGroup))
    merge(a.group, b.group, a.offset - b.offset);
}

/// Saves the copies that are optional, those in the deepest loops first.
void Coalescing::groupPreferences() {
  struct Preference {
    uint32_t depth, first, second;
  };
  std::vector<Preference> preferences;
  for (const FlatRegion::Block &block : region.blocks) {
    for (uint32_t id : block.predecessors) {
      const FlatRegion::Block &from = region.blocks[id];
      for (auto [argument, use] : llvm::zip(
               block.arguments, region.usesOf(region.ops[from.ops.last - 1])))
        preferences.push_back({2 * from.loopDepth + 1, argument, use.value});
    }
    for (uint32_t index : block.ops) {
      const FlatRegion::Op &op = region.ops[index];
      if (region.constraints[index].isCopy &&
          region.uses[op.uses.first].value != none)
        preferences.push_back({2 * block.loopDepth, op.results.first,
                               region.uses[op.uses.first].value});
    }
  }
  llvm::sort(preferences, [](const Preference &a, const Preference &b) {
    return std::tie(b.depth, a.first, a.second) <
           std::tie(a.depth, b.first, b.second);
  });
  for (const Preference &preference : preferences)
    prefer(preference.first, preference.second);
}
