//===- JSON.cpp - The report for other programs ---------------------------===//
//
// Instructions are named by their index in `code`. docs/reports.md lists the
// keys.
//
//===----------------------------------------------------------------------===//

#include "Target/Report/Report.h"

#include "ISA/Assembly.h"

using namespace llvm;
using namespace ir3::report;

static json::Object toObject(const Cost &cost) {
  json::Object slots, waits;
  for (unsigned unit : seq(numUnits)) {
    slots[getName(Unit(unit))] = cost.slots[unit];
    waits[getName(Unit(unit))] = cost.waits[unit];
  }
  return json::Object{{"slots", std::move(slots)},
                      {"waits", std::move(waits)},
                      {"limitingUnit", getName(cost.getLimitingUnit())}};
}

static json::Object toObject(const SourceLine &where) {
  if (!where.line)
    return {};
  return json::Object{{"file", json::fixUTF8(where.file)},
                      {"line", where.line}};
}

static json::Object getPressure(const Analysis &analysis) {
  json::Array live;
  for (auto [reg, writer] : analysis.liveAtPeak)
    live.push_back(
        json::Object{{"register", adreno::registerName(reg.id, reg.half)},
                     {"writer", writer}});
  return json::Object{
      {"instruction", analysis.peak},
      {"registers", divideCeil(analysis.pressure[analysis.peak], 2)},
      {"live", std::move(live)}};
}

json::Value ir3::report::toJSON(const Report &report) {
  const Analysis &analysis = report.analysis;
  json::Array loops, stalls, origins, remarks;
  for (const Loop &loop : analysis.loops)
    loops.push_back(json::Object{{"begin", loop.begin},
                                 {"end", loop.end},
                                 {"cost", toObject(loop.cost)}});
  for (auto [producer, consumer, cycles] : analysis.stalls)
    stalls.push_back(json::Object{
        {"producer", producer}, {"consumer", consumer}, {"cycles", cycles}});
  for (const SourceLine &where : report.origins)
    origins.push_back(toObject(where));
  for (const Remark &remark : report.remarks) {
    json::Object entry = toObject(remark.where);
    entry["message"] = json::fixUTF8(remark.message);
    remarks.push_back(std::move(entry));
  }

  const Occupancy &occupancy = analysis.occupancy;
  return json::Object{
      {"cost", toObject(analysis.cost)},
      {"shortestPath", analysis.shortestPath},
      {"longestPath", analysis.longestPath},
      {"floatSlots", analysis.floatSlots},
      {"halfFloatSlots", analysis.halfFloatSlots},
      {"loops", std::move(loops)},
      {"stalls", std::move(stalls)},
      {"occupancy", json::Object{{"limit", occupancy.limit},
                                 {"fewerRegisters", occupancy.fewerRegisters},
                                 {"betterWaves", occupancy.betterWaves}}},
      {"peak", getPressure(analysis)},
      {"preamble", json::Object{{"begin", analysis.preambleBegin},
                                {"end", analysis.preambleEnd}}},
      {"origins", std::move(origins)},
      {"remarks", std::move(remarks)}};
}
