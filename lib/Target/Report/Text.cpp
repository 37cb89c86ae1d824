//===- Text.cpp - The report for a terminal -------------------------------===//

#include "Costs.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3::report;

static constexpr size_t width = 80, mostPlaces = 8;

static void printWrapped(raw_ostream &os, StringRef text, size_t indent) {
  size_t column = 0;
  for (StringRef word : split(text, ' ')) {
    if (column && column + 1 + word.size() > width) {
      os << "\n";
      column = 0;
    }
    size_t gap = column ? 1 : indent;
    os.indent(gap) << word;
    column += gap + word.size();
  }
  os << "\n";
}

static StringRef getBusiest(const Description &machine,
                            ArrayRef<double> costs) {
  return machine.units[max_element(costs) - costs.begin()].name;
}

std::string ir3::report::printBusiestInLoops(const Report &report) {
  const Description &machine = report.machine;
  std::vector<double> costs(machine.units.size());
  Costs repeated(report);
  for (auto [instruction, cost] :
       zip_equal(machine.code, repeated.ofInstruction))
    costs[instruction.unit] += cost;
  StringRef unit = getBusiest(machine, costs);
  if (unit ==
      getBusiest(machine, machine.getCostByUnit(0, machine.code.size())))
    return "";
  return formatv("  With the loops repeated: {0}, at {1:P0}\n", unit,
                 *max_element(costs) / repeated.total);
}

std::string ir3::report::printUnits(const Report &report, StringRef note) {
  const Description &machine = report.machine;
  std::vector<double> costs = machine.getCostByUnit(0, machine.code.size());
  double total = sum_of(costs);
  constexpr char row[] = "  {0,-8} {1,12} {2,6}\n";
  std::string text = "\nWork of each unit, counting each instruction once\n";
  text += formatv(row, "unit", machine.measure, "share");
  for (auto [unit, cost] : zip_equal(machine.units, costs))
    text += formatv(row, unit.name, formatCost(cost),
                    formatv("{0:P0}", total > 0 ? cost / total : 0));
  text += formatv(machine.measure == "cycles" ? "  Limited by: {0}\n{1}"
                                              : "  Mostly: {0}\n{1}",
                  getBusiest(machine, costs),
                  printBusiestInLoops(report) + note.str());
  return text;
}

static std::string describe(Repeats repeats) {
  std::string text;
  if (repeats.trips)
    text += "; " + utostr(repeats.trips) + " trips";
  if (repeats.copies > 1)
    text += "; " + utostr(repeats.copies) + " iterations to a trip";
  return text;
}

std::string ir3::report::printLoops(const Report &report) {
  std::string own, generated;
  for (const Loop &loop : report.getLoops()) {
    std::vector<double> costs =
        report.machine.getCostByUnit(loop.begin, loop.end);
    (loop.isGenerated ? generated : own) +=
        formatv("  {0}: {1} {2}, mostly {3} (instructions {4} to {5}){6}\n",
                loop.where.line ? loop.where.str() : "a loop",
                formatCost(sum_of(costs)), report.machine.measure,
                getBusiest(report.machine, costs), loop.begin, loop.end - 1,
                describe(loop.repeats));
  }
  return (own.empty() ? "" : "\nLoops, for one trip\n" + own) +
         (generated.empty()
              ? ""
              : "\nOperations that the compiler turns into loops, for one "
                "trip\n" +
                    generated);
}

static void printFindings(const Report &report, raw_ostream &os) {
  if (StringRef why = explainMissingLines(report); !why.empty())
    return printWrapped(os << "\n", why, 0);
  Costs costs(report);
  os << "\nCostliest lines, in " << costs.method << "\n";
  ArrayRef<std::string> given;
  for (const Finding &finding : costs.getCostliest()) {
    os << "  " << finding.where.str() << ": "
       << summarize(report, costs, finding) << "\n";
    if (StringRef text = report.sources.getText(finding.where).trim();
        !text.empty())
      os << "    | " << ir3::toOneLine(text) << "\n";
    if (!given.empty() && equal(given, finding.advice))
      os << "    As above.\n";
    else
      for (StringRef advice : given = finding.advice)
        printWrapped(os, ir3::toOneLine(advice), 4);
  }
}

std::string ir3::report::listPlaces(ArrayRef<SourceLine> places,
                                    StringRef file) {
  std::string text;
  ListSeparator comma;
  for (const SourceLine &where : places.take_front(mostPlaces)) {
    text += comma;
    text += std::exchange(file, where.file) == where.file ? utostr(where.line)
                                                          : where.str();
  }
  if (places.size() > mostPlaces)
    text += " and " + utostr(places.size() - mostPlaces) + " more";
  return text;
}

std::string ir3::report::listOtherPlaces(const Remark &remark) {
  if (remark.others.empty())
    return "";
  return " (also at " + listPlaces(remark.others, remark.where.file) + ")";
}

std::string ir3::report::getTitle(const Report &report) {
  std::string what = report.kernel.empty()
                         ? getName(report.stage).str() + " shader"
                         : "kernel " + report.kernel;
  return toOneLine(report.name + ": " + what + " for " + report.gpu);
}

std::string ir3::report::printText(const Report &report) {
  std::string text = getTitle(report) + "\n";
  raw_string_ostream os(text);
  printFindings(report, os);
  if (!report.remarks.empty())
    os << "\nRemarks\n";
  for (const Remark &remark : report.remarks)
    os << "  " << (remark.where.line ? remark.where.str() + ": " : "")
       << toOneLine(remark.message) << listOtherPlaces(remark) << "\n";
  return text + report.machine.sections;
}

std::string ir3::report::printWithSource(const Report &report) {
  std::string text;
  raw_string_ostream os(text);
  SourceLine last;
  for (auto [index, instruction] : enumerate(report.machine.code)) {
    os << instruction.heading;
    SourceLine where = report.getOrigin(index);
    if (where.line && std::exchange(last, where) != where)
      os << StringRef("; " + where.str() + ": " +
                      toOneLine(report.sources.getText(where).trim()))
                .rtrim(": ")
         << "\n";
    os << instruction.text << "\n";
  }
  return text + report.machine.footer;
}
