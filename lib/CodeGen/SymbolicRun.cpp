//===- SymbolicRun.cpp - Follow values through storage --------------------===//

#include "CodeGen/SymbolicRun.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace ir3::codegen::symbolic;

namespace {
/// One unit's worth of a value, so that its parts cannot be mixed up.
struct Part {
  Symbol symbol;
  uint32_t index;

  bool operator==(const Part &) const = default;
};
using Parts = llvm::SmallVector<Part, 1>;

class State {
public:
  explicit State(unsigned numUnits) : units(numUnits) {}

  std::optional<Miss> run(llvm::ArrayRef<Step> steps);
  void pass(llvm::ArrayRef<Edge::Argument> arguments);
  /// Returns whether this state lost anything.
  bool meet(const State &other, std::optional<Place> only);

private:
  bool holds(unsigned unit, Part part) const {
    return llvm::is_contained(units[unit], part) ||
           undefined.contains(part.symbol);
  }
  bool holds(Place place, Symbol symbol) const {
    return llvm::all_of(llvm::seq(place.size), [&](uint32_t index) {
      return holds(place.first + index, {symbol, index});
    });
  }

  std::vector<Parts> units;
  /// The symbols that every unit holds, since any bits will do for them.
  llvm::DenseSet<Symbol> undefined;
};
} // namespace

std::optional<Miss> State::run(llvm::ArrayRef<Step> steps) {
  for (const Step &step : steps) {
    Place place = step.place;
    if (step.kind == Step::Read) {
      if (holds(place, step.symbol))
        continue;
      Miss miss{step, {}};
      for (Part part : units[place.first])
        if (holds(place, part.symbol))
          miss.held.push_back(part.symbol);
      return miss;
    }
    llvm::SmallVector<Parts, 2> written(place.size);
    for (uint32_t index : llvm::seq(place.size)) {
      if (step.kind == Step::Copy && index < step.source.size)
        written[index] = units[step.source.first + index];
      else if (step.symbol != unknown)
        written[index] = {{step.symbol, index}};
    }
    llvm::move(written, units.begin() + place.first);
  }
  return std::nullopt;
}

void State::pass(llvm::ArrayRef<Edge::Argument> arguments) {
  if (arguments.empty())
    return;
  llvm::DenseMap<Symbol, llvm::SmallVector<Symbol, 1>> receivers;
  llvm::DenseSet<Symbol> parameters;
  llvm::SmallVector<Symbol> nowUndefined;
  for (auto [parameter, passed] : arguments) {
    parameters.insert(parameter);
    if (passed == unknown || undefined.contains(passed))
      nowUndefined.push_back(parameter);
    else
      receivers[passed].push_back(parameter);
  }
  for (Symbol parameter : parameters)
    undefined.erase(parameter);
  undefined.insert_range(nowUndefined);

  for (Parts &parts : units)
    for (Part part : std::exchange(parts, {})) {
      if (!parameters.contains(part.symbol))
        parts.push_back(part);
      for (Symbol parameter : receivers.lookup(part.symbol))
        parts.push_back({parameter, part.index});
    }
}

bool State::meet(const State &other, std::optional<Place> only) {
  bool changed = false;
  Place place = only.value_or(Place{0, uint32_t(units.size())});
  for (unsigned unit : llvm::seq(place.first, place.first + place.size)) {
    Parts &parts = units[unit];
    size_t before = parts.size();
    llvm::erase_if(parts, [&](Part part) { return !other.holds(unit, part); });
    changed |= parts.size() != before;
    // What was everywhere is now only where the other path has it.
    for (Part part : other.units[unit])
      if (!only && undefined.contains(part.symbol) &&
          !llvm::is_contained(parts, part))
        parts.push_back(part);
  }
  if (!only)
    for (Symbol symbol : llvm::to_vector(undefined))
      if (!other.undefined.contains(symbol))
        changed |= undefined.erase(symbol);
  return changed;
}

std::optional<Miss> ir3::codegen::symbolic::findMiss(const Program &program) {
  std::vector<std::optional<State>> entries(program.blocks.size());
  entries.front().emplace(program.numUnits);
  // States only lose symbols, so a miss in any round is a real one.
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto [position, block] : llvm::enumerate(program.blocks)) {
      State state = *entries[position];
      if (std::optional<Miss> miss = state.run(block.steps))
        return miss;
      for (const Edge &edge : block.edges) {
        State passed = state;
        if (std::optional<Miss> miss = passed.run(edge.steps))
          return miss;
        passed.pass(edge.arguments);
        std::optional<State> &entry = entries[edge.target];
        if (entry)
          changed |= entry->meet(passed, edge.only) && edge.target <= position;
        else if (edge.only)
          changed = true;
        else
          entry = std::move(passed);
      }
    }
  }
  return std::nullopt;
}
