//===- Report.cpp - Where instructions come from --------------------------===//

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

std::vector<double> Description::getCostByUnit(size_t begin, size_t end) const {
  std::vector<double> costs(units.size());
  for (const Instruction &each : ArrayRef(code).slice(begin, end - begin))
    costs[each.unit] += each.cost;
  return costs;
}

void Description::findPeak() {
  if (!code.empty())
    peak = std::ranges::max_element(code, {}, &Instruction::pressure) -
           code.begin();
}
