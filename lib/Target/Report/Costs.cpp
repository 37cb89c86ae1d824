//===- Costs.cpp - What each line of the source costs ---------------------===//
//
// An instruction is charged to the line that it comes from, once for each time
// that it runs. Spills are the exception: no one line causes them, so they are
// one finding, placed at the line that has most of them.
//
//===----------------------------------------------------------------------===//

#include "Costs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3::report;

/// Without a run, a loop of unknown count is taken to have this many trips,
/// down to this depth of such loops.
static constexpr unsigned assumedTrips = 8, deepestLoop = 3;
static constexpr size_t mostFindings = 5;
static constexpr double leastShare = 0.03;

static constexpr StringLiteral spillAdvice =
    "Registers are spilled to private memory; this is the cost of all spills. "
    "Keep fewer values live at once: use smaller tiles or arrays, or 16 bits.";
static constexpr StringLiteral plainAdvice =
    "Plain arithmetic. Move what you can to where it runs less often.";

static std::vector<double> getWeights(const Report &report,
                                      std::string &method) {
  ArrayRef<Instruction> code = report.machine.code;
  std::vector<double> weights(code.size(), 1);
  if (!report.timesExecuted.empty()) {
    for (auto [weight, instruction] : zip_equal(weights, code))
      weight = double(report.timesExecuted[instruction.issue]);
    method += ", over all waves of the run";
    return weights;
  }
  std::vector<unsigned> depths(code.size());
  for (const Loop &loop : report.getLoops())
    for (unsigned index = loop.begin; index < loop.end; ++index)
      if (loop.repeats.trips)
        weights[index] *= loop.repeats.trips;
      else if (!loop.isGenerated && depths[index]++ < deepestLoop)
        weights[index] *=
            std::max(1.0, double(assumedTrips) / loop.repeats.copies);
  if (any_of(depths, [](unsigned depth) { return depth > 0; }))
    method += ", with " + utostr(assumedTrips) +
              " iterations for a loop of unknown count";
  return weights;
}

static void advise(const Report &report, Finding &finding) {
  const Resource &unit = report.machine.units[finding.unit];
  auto add = [&](StringRef text) {
    if (!text.empty())
      finding.advice.push_back(text.str());
  };
  if (finding.isSpill)
    return add(spillAdvice);
  auto found = report.advice.find(finding.where);
  if (found == report.advice.end())
    return;
  const Advice &advice = found->second;
  bool isUniform = !advice.uniform.empty() &&
                   none_of(enumerate(report.origins), [&](auto at) {
                     return at.value() == finding.where &&
                            report.machine.code[at.index()].isSetup;
                   });
  add(unit.fetches ? advice.fetching
      : isUniform  ? advice.uniform
                   : advice.computing);
  add(unit.fetches ? "" : StringRef(advice.precision));
  add(advice.divergence);
  if (finding.advice.empty())
    add(unit.advice);
  if (finding.advice.empty() && !unit.fetches && advice.hasArithmetic)
    add(plainAdvice.str() + (advice.hasWideFloats && report.machine.hasHalves
                                 ? " Use 16 bits where they are enough."
                                 : ""));
}

static Finding makeFinding(const Report &report, const SourceLine &where,
                           ArrayRef<double> byUnit, bool isSpill) {
  Finding finding{.where = where,
                  .unit = unsigned(max_element(byUnit) - byUnit.begin()),
                  .isSpill = isSpill};
  finding.cost = sum_of(byUnit);
  advise(report, finding);
  return finding;
}

Costs::Costs(const Report &report) {
  const Description &machine = report.machine;
  method = machine.measure == "cycles" ? "modelled cycles" : machine.measure;
  ofInstruction = getWeights(report, method);

  std::map<SourceLine, std::vector<double>> lines;
  std::map<SourceLine, double> spillsOfLine;
  std::vector<double> spills(machine.units.size());
  // An instruction without a line, such as a nop, serves the next one.
  SourceLine where;
  for (size_t index = machine.code.size(); index-- > 0;) {
    const Instruction &instruction = machine.code[index];
    double cost = ofInstruction[index] *= instruction.cost;
    total += cost;
    if (SourceLine own = report.getOrigin(index); own.line)
      where = std::move(own);
    if (!where.line || cost == 0)
      continue;
    ofLine[where] += cost;
    auto advice = report.advice.find(where);
    if (instruction.usesPrivateMemory && report.loopLines &&
        (advice == report.advice.end() || !advice->second.hasPrivateVariable)) {
      spills[instruction.unit] += cost;
      spillsOfLine[where] += cost;
      continue;
    }
    lines.try_emplace(where, machine.units.size())
        .first->second[instruction.unit] += cost;
  }

  for (const auto &[line, byUnit] : lines)
    findings.push_back(makeFinding(report, line, byUnit, false));
  if (!spillsOfLine.empty())
    findings.push_back(makeFinding(
        report, max_element(spillsOfLine, less_second())->first, spills, true));
  sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(b.cost, a.where, a.isSpill) <
           std::tie(a.cost, b.where, b.isSpill);
  });
}

ArrayRef<Finding> Costs::getCostliest() const {
  ArrayRef<Finding> first = ArrayRef(findings).take_front(mostFindings);
  // In a long shader, no line may have much of the whole.
  return first.take_while([&](const Finding &finding) {
    return finding.cost >= std::min(leastShare * total, first[0].cost / 2);
  });
}

std::string ir3::report::formatCost(double cost) {
  if (cost >= 100)
    return formatv("{0:F0}", cost);
  std::string text = formatv(cost >= 10 ? "{0:F1}" : "{0:F2}", cost);
  return StringRef(text).rtrim('0').rtrim('.').str();
}

std::string ir3::report::summarize(const Report &report, const Costs &costs,
                                   const Finding &finding) {
  std::string cost = formatCost(finding.cost);
  return formatv(
      "{0} {1}, {2:P0}, {3}", cost,
      report.machine.measure.drop_back(cost == "1"), finding.cost / costs.total,
      finding.isSpill
          ? "spills"
          : "mostly " + report.machine.units[finding.unit].name.str());
}

StringRef ir3::report::explainMissingLines(const Report &report) {
  if (report.hasOrigins())
    return "";
  if (any_of(report.nir, [](const auto &row) { return row.second.line; }))
    return "The back end cannot tell which lines these instructions come from.";
  if (!report.kernel.empty())
    return "There are no source lines. Give the .cl file itself.";
  return "There are no source lines. Give the source file itself, or SPIR-V "
         "with debug information: glslangValidator -g or -gVS, or dxc -Zi.";
}
