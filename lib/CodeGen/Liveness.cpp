//===- Liveness.cpp - Where each value of a FlatRegion is live ------------===//
//
// A walk goes up from each use to the definition. To list what is live in each
// block would take blocks times values, so a life is kept as spans of the
// layout instead, and the walk skips stretches that a value crosses whole:
//
//   ^0  %v = ...; branch ^1 ^2
//   ^1  goto ^2                    ^0 to ^2 is closed: it is entered only at
//   ^2  branch ^3 ^4               its top, and all of it leads to its bottom.
//   ^3  goto ^4                    So is ^2 to ^4, and so ^0 to ^4, which
//   ^4  use %v                     gives %v its one span in one step.
//
// The last value goes first. Then a stretch that one value may skip, every
// later one may too, and steps can be joined for good, as in a union-find.
//
// Cost: about linear in the blocks, the uses and the spans.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/FlatRegion.h"

#include <numeric>

using namespace ir3::codegen;
using llvm::ArrayRef;
using Block = FlatRegion::Block;
using Range = FlatRegion::Range;

namespace {
class Stretches {
public:
  explicit Stretches(ArrayRef<Block> blocks) : blocks(blocks) {
    tops.reserve(blocks.size());
    for (uint32_t id = 0; id < blocks.size(); ++id)
      tops.push_back(findTop(id));
  }

  /// The top of the longest closed stretch that ends at `bottom` and does not
  /// start before `limit`, which must not grow from call to call.
  uint32_t climb(uint32_t bottom, uint32_t limit) {
    uint32_t top = bottom;
    while (tops[top] != top && tops[top] >= limit)
      top = tops[top];
    while (bottom != top)
      bottom = std::exchange(tops[bottom], top);
    return top;
  }

private:
  /// Where a closed stretch starts that ends at `bottom`, or else `bottom`.
  uint32_t findTop(uint32_t bottom) const {
    uint32_t at = bottom, top = bottom;
    do {
      ArrayRef<uint32_t> from = blocks[at].predecessors;
      if (from.empty() || from.front() >= at || from.back() >= bottom)
        return bottom;
      top = std::min(top, from.front());
      ArrayRef<uint32_t> to = blocks[at].successors;
      auto isOnTheWay = [&](uint32_t id) { return id > at && id <= bottom; };
      if (at < bottom && llvm::none_of(to, isOnTheWay)) {
        // It may still get there round a loop that the stretch holds whole.
        if (to.size() != 1 || to[0] > at ||
            blocks[to[0]].predecessors.back() >= bottom)
          return bottom;
        top = std::min(top, to[0] - 1);
      }
      at = at < bottom && tops[at] < at ? tops[at] : at - 1;
    } while (at > top);
    return at;
  }

  ArrayRef<Block> blocks;
  std::vector<uint32_t> tops;
};
} // namespace

/// Marks the values that are used. Returns each with the other blocks that use
/// it, the last value first.
static std::vector<std::pair<uint32_t, uint32_t>>
findDistantUses(FlatRegion &flat) {
  std::vector<std::pair<uint32_t, uint32_t>> distant;
  distant.reserve(flat.blocks.size() > 1 ? flat.uses.size() : 0);
  for (auto [id, block] : llvm::enumerate(flat.blocks))
    for (FlatRegion::Use use : flat.usesOf(block)) {
      if (use.value == FlatRegion::none)
        continue;
      flat.values[use.value].isUsed = true;
      if (flat.values[use.value].block != id)
        distant.emplace_back(use.value, id);
    }
  llvm::sort(distant, [](auto a, auto b) { return a.first > b.first; });
  return distant;
}

void FlatRegion::findLives() {
  std::vector<std::pair<uint32_t, uint32_t>> distant = findDistantUses(*this);
  if (distant.empty())
    return;
  spans.reserve(distant.size());
  Stretches stretches(blocks);
  std::vector<uint32_t> lastVisitor(blocks.size(), none);
  llvm::SmallVector<uint32_t> worklist;
  llvm::SmallVector<Range, 16> found;
  for (ArrayRef rest = distant; !rest.empty(); found.clear()) {
    uint32_t value = rest.front().first, home = values[value].block;
    while (!rest.empty() && rest.front().first == value)
      worklist.push_back(rest.consume_front().second);
    while (!worklist.empty()) {
      uint32_t id = worklist.pop_back_val();
      if (id == home || std::exchange(lastVisitor[id], value) == value)
        continue;
      if (uint32_t top = stretches.climb(id, home); top != id) {
        found.push_back({exitOf(top), exitOf(id)});
        worklist.push_back(top);
        continue;
      }
      found.push_back({entryOf(id), exitOf(id)});
      for (uint32_t predecessor : blocks[id].predecessors) {
        found.push_back({exitOf(predecessor), exitOf(predecessor) + 1});
        worklist.push_back(predecessor);
      }
    }
    setLife(value, found);
  }
}

void FlatRegion::setLife(uint32_t value, llvm::MutableArrayRef<Range> parts) {
  llvm::sort(parts, [](Range a, Range b) { return a.first < b.first; });
  uint32_t first = spans.size();
  for (Range part : parts)
    if (spans.size() > first && part.first <= spans.back().borders.last)
      spans.back().borders.last =
          std::max(spans.back().borders.last, part.last);
    else
      spans.push_back({value, part});
  values[value].life = {first, uint32_t(spans.size())};
  values[value].isGlobal = true;
}

bool FlatRegion::isLive(uint32_t value, uint32_t border) const {
  ArrayRef<Span> life = lifeOf(value);
  const Span *span = llvm::partition_point(
      life, [&](Span each) { return each.borders.last <= border; });
  return span != life.end() && span->borders.first <= border;
}

std::vector<uint32_t>
FlatRegion::sumOverLive(llvm::function_ref<unsigned(uint32_t)> measure) const {
  std::vector<uint32_t> sums(entryOf(blocks.size()) + 1);
  for (Span span : spans) {
    unsigned amount = measure(span.value);
    sums[span.borders.first] += amount;
    sums[span.borders.last] -= amount;
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  return sums;
}

void FlatRegion::findKills() {
  std::vector<uint32_t> lastReader(values.size(), none);
  for (auto [id, block] : llvm::enumerate(blocks)) {
    uint32_t first = ops[block.ops.first].uses.first;
    for (uint32_t at = ops[block.ops.last - 1].uses.last; at-- > first;)
      if (Use &use = uses[at]; use.value != none)
        use.kills = std::exchange(lastReader[use.value], id) != id &&
                    !isLiveOut(use.value, id);
  }
}

unsigned FlatRegion::unitsIn(const Block &block, unsigned file) const {
  if (spans.empty())
    return 0;
  if (weighedFile != file)
    liveUnits =
        sumOverLive([&](uint32_t value) { return weight(value, file); });
  weighedFile = file;
  return liveUnits[entryOf(indexOf(block))];
}

LiveValues::LiveValues(const FlatRegion &region) : ahead(region.spans) {
  llvm::sort(ahead, [](FlatRegion::Span a, FlatRegion::Span b) {
    return std::pair(a.borders.first, a.value) >
           std::pair(b.borders.first, b.value);
  });
}

llvm::SmallVector<uint32_t>
LiveValues::at(uint32_t border, llvm::function_ref<bool(uint32_t)> isWanted) {
  for (; !ahead.empty() && ahead.back().borders.first <= border;
       ahead.pop_back())
    open.insert(llvm::partition_point(open,
                                      [&](FlatRegion::Span span) {
                                        return span.value < ahead.back().value;
                                      }),
                ahead.back());
  llvm::erase_if(open, [&](FlatRegion::Span span) {
    return span.borders.last <= border || !isWanted(span.value);
  });
  return llvm::map_to_vector(open,
                             [](FlatRegion::Span span) { return span.value; });
}
