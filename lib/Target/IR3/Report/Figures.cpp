//===- Figures.cpp - Adreno's keys of a report's JSON ---------------------===//

#include "Figures.h"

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

static json::Object getPressure(const Analysis &analysis) {
  json::Array live;
  size_t halves = count_if(analysis.liveAtPeak, [](const LiveRegister &each) {
    return each.reg.half;
  });
  for (auto [reg, writer] : analysis.liveAtPeak)
    live.push_back(
        json::Object{{"register", adreno::registerName(reg.id, reg.half)},
                     {"writer", writer}});
  return json::Object{
      {"instruction", analysis.peak},
      {"registers", divideCeil(analysis.pressure[analysis.peak], 2)},
      {"full", analysis.liveAtPeak.size() - halves},
      {"half", halves},
      {"live", std::move(live)}};
}

json::Object ir3::report::getFigures(const Analysis &analysis,
                                     const Report &report) {
  json::Array loops, stalls;
  std::set<unsigned> generated;
  for (const Loop &loop : report.getLoops())
    if (loop.isGenerated)
      generated.insert(loop.begin);
  for (const LoopCost &loop : analysis.loops)
    loops.push_back(json::Object{{"begin", loop.begin},
                                 {"end", loop.end},
                                 {"generated", generated.contains(loop.begin)},
                                 {"cost", toObject(loop.cost)}});
  for (auto [producer, consumer, cycles] : analysis.stalls)
    stalls.push_back(json::Object{
        {"producer", producer}, {"consumer", consumer}, {"cycles", cycles}});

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
                                {"end", analysis.preambleEnd}}}};
}
