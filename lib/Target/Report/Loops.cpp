//===- Loops.cpp - The loops of machine code, and their source ------------===//
//
// A jump backwards need not close a loop, since a back end may lay blocks out
// in any order. So these are natural loops: a search from the entry finds the
// edges that lead to a block which it is still within.
//
//===----------------------------------------------------------------------===//

#include "Target/Report/Report.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace ir3::report;

/// For the first block of each loop, the blocks that go back to it.
static std::map<unsigned, std::vector<unsigned>>
findLatches(ArrayRef<Block> blocks) {
  enum State : uint8_t { New, Open, Done };
  std::vector<State> states(blocks.size(), New);
  std::map<unsigned, std::vector<unsigned>> latches;
  // Each block with the number of successors that it has tried.
  std::vector<std::pair<unsigned, size_t>> path;
  auto open = [&](unsigned block) {
    states[block] = Open;
    path.emplace_back(block, 0);
  };
  for (unsigned entry : seq<unsigned>(blocks.size())) {
    if (states[entry] == New)
      open(entry);
    while (!path.empty()) {
      unsigned block = path.back().first;
      size_t tried = path.back().second++;
      if (tried == blocks[block].successors.size()) {
        states[block] = Done;
        path.pop_back();
      } else if (unsigned next = blocks[block].successors[tried];
                 states[next] == New) {
        open(next);
      } else if (states[next] == Open) {
        latches[next].push_back(block);
      }
    }
  }
  return latches;
}

/// From the first to the last instruction of each loop, inner loops first.
static std::vector<Loop> findRanges(const Description &machine) {
  ArrayRef<Block> blocks = machine.blocks;
  std::vector<std::vector<unsigned>> predecessors(blocks.size());
  for (auto [index, block] : enumerate(blocks))
    for (unsigned successor : block.successors)
      predecessors[successor].push_back(index);

  std::vector<Loop> loops;
  for (auto [header, work] : findLatches(blocks)) {
    std::set<unsigned> body = {header};
    while (!work.empty()) {
      unsigned block = work.back();
      work.pop_back();
      if (body.insert(block).second)
        append_range(work, predecessors[block]);
    }
    if (!machine.code[blocks[header].begin].isSetup)
      loops.push_back(
          {blocks[*body.begin()].begin, blocks[*body.rbegin()].end});
  }
  std::ranges::sort(loops, {}, [](const Loop &loop) {
    return std::pair(loop.end - loop.begin, loop.begin);
  });
  return loops;
}

static bool contains(const Loop &outer, const Loop &inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// `shorter` has the loops inside `loop`, among others.
static void findSource(const Report &report, Loop &loop,
                       ArrayRef<Loop> shorter) {
  loop.where = report.getOrigin(loop.end - 1);
  if (!report.loopLines)
    return;
  std::set<SourceLine> lines;
  SourceLine own;
  for (unsigned index : seq(loop.begin, loop.end)) {
    SourceLine where = report.getOrigin(index);
    if (!where.line)
      continue;
    auto isInner = [&](const Loop &other) {
      return other.where == where && contains(loop, other);
    };
    if (report.loopLines->contains(where) && none_of(shorter, isInner))
      own = where;
    lines.insert(where);
  }
  // All of an expansion has the line of the operation that it stands for.
  loop.isGenerated =
      report.loopLines->empty() ||
      (lines.size() == 1 && !report.loopLines->contains(*lines.begin()));
  if (own.line)
    loop.where = own;
}

/// Inlining and unswitching make several loops of one line. They keep their
/// order, unless the back end has dropped or added some.
static void findRepeats(const Report &report, MutableArrayRef<Loop> loops) {
  std::map<SourceLine, std::vector<Loop *>> byLine;
  for (Loop &loop : loops)
    byLine[loop.where].push_back(&loop);
  for (const auto &[where, known] : report.repeats) {
    ArrayRef<Loop *> found = byLine[where];
    if (found.size() == known.size() ||
        (found.size() < known.size() && all_equal(known)))
      for (auto [loop, repeats] : zip(found, known))
        loop->repeats = repeats;
  }
}

std::vector<Loop> Report::getLoops() const {
  std::vector<Loop> loops = findRanges(machine);
  for (auto [index, loop] : enumerate(loops))
    findSource(*this, loop, ArrayRef(loops).take_front(index));
  std::ranges::sort(loops, {}, [](const Loop &loop) {
    return std::pair(loop.begin, -int64_t(loop.end));
  });
  findRepeats(*this, loops);
  return loops;
}
