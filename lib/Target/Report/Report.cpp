//===- Report.cpp - Where instructions and loops come from ----------------===//

#include "Target/Report/Report.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3::report;

SourceLine Report::getOrigin(unsigned instruction) const {
  return instruction < origins.size() ? origins[instruction] : SourceLine();
}

bool Report::hasOrigins() const {
  return any_of(origins, std::mem_fn(&SourceLine::line));
}

std::string Report::locate(unsigned instruction) const {
  SourceLine where = getOrigin(instruction);
  return where.line ? where.str() : "instruction " + utostr(instruction);
}

/// All of an expansion has the line of the operation that it stands for.
static bool isGenerated(const Report &report, unsigned begin, unsigned end) {
  if (!report.loopLines)
    return false;
  std::set<SourceLine> lines;
  for (unsigned index = begin; index < end; ++index)
    if (SourceLine where = report.getOrigin(index); where.line)
      lines.insert(where);
  return report.loopLines->empty() ||
         (lines.size() == 1 && !report.loopLines->contains(*lines.begin()));
}

std::vector<Loop> Report::getLoops() const {
  std::map<unsigned, unsigned> endOfLoopAt;
  for (const Block &block : machine.blocks)
    for (unsigned successor : block.successors)
      if (unsigned begin = machine.blocks[successor].begin;
          begin < block.end && !machine.code[begin].isSetup)
        endOfLoopAt[begin] = block.end;
  std::vector<Loop> loops;
  loops.reserve(endOfLoopAt.size());
  for (auto [begin, end] : endOfLoopAt)
    loops.push_back({begin, end, isGenerated(*this, begin, end)});
  return loops;
}
