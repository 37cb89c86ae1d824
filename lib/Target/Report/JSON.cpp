//===- JSON.cpp - The report for other programs ---------------------------===//
//
// Instructions are named by their index. docs/reports.md lists the keys.
//
//===----------------------------------------------------------------------===//

#include "Costs.h"

using namespace llvm;
using namespace ir3::report;

static json::Object toObject(const SourceLine &where) {
  if (!where.line)
    return {};
  return json::Object{{"file", json::fixUTF8(where.file)},
                      {"line", where.line}};
}

static json::Array toArray(ArrayRef<SourceLine> lines) {
  json::Array array;
  for (const SourceLine &where : lines)
    array.push_back(toObject(where));
  return array;
}

json::Object ir3::report::getUnitFigures(const Report &report) {
  const Description &machine = report.machine;
  auto getUnits = [&](size_t begin, size_t end) {
    json::Object units;
    for (auto [unit, cost] :
         zip_equal(machine.units, machine.getCostByUnit(begin, end)))
      units[unit.name] = cost;
    return units;
  };
  json::Array loops;
  for (const Loop &loop : report.getLoops())
    loops.push_back(json::Object{{"begin", loop.begin},
                                 {"end", loop.end},
                                 {"generated", loop.isGenerated},
                                 {"units", getUnits(loop.begin, loop.end)}});
  json::Object figures{{"units", getUnits(0, machine.code.size())},
                       {"loops", std::move(loops)}};
  if (machine.peak)
    figures["peak"] = json::Object{
        {"instruction", machine.peak},
        {"registers", unsigned(machine.code[*machine.peak].pressure)}};
  return figures;
}

json::Value ir3::report::toJSON(const Report &report) {
  json::Array remarks, lines;
  for (const Remark &remark : report.remarks) {
    json::Object entry = toObject(remark.where);
    entry["message"] = json::fixUTF8(remark.message);
    entry["others"] = toArray(remark.others);
    remarks.push_back(std::move(entry));
  }
  Costs costs(report);
  for (const Finding &finding : costs.findings) {
    json::Object entry = toObject(finding.where);
    entry["cost"] = finding.cost;
    entry["share"] = finding.cost / costs.total;
    entry["unit"] = report.machine.units[finding.unit].name;
    entry["spills"] = finding.isSpill;
    entry["advice"] = json::Array(map_range(finding.advice, json::fixUTF8));
    lines.push_back(std::move(entry));
  }
  json::Object all = report.machine.figures;
  all["measure"] = report.machine.measure;
  all["lines"] = std::move(lines);
  all["origins"] = toArray(report.origins);
  all["remarks"] = std::move(remarks);
  return all;
}
