//===- Rematerialize.cpp - Compute values again rather than keep them -----===//

#include "CodeGen/Rematerialize.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/MapVector.h"

#include <bitset>
#include <numeric>

using namespace mlir;
using namespace ir3::codegen;

namespace {

constexpr uint32_t none = FlatRegion::none;
/// The most ops that one value may be computed from.
constexpr unsigned longestRecipe = 4;

/// A bit for each sample: the point just after some op.
using Points = std::bitset<256>;

struct Recipe {
  /// The values to compute, in order. The last is the one that is wanted.
  SmallVector<uint32_t, longestRecipe> steps;
  /// The values that those read.
  SmallVector<uint32_t, 3> leaves;
};

struct Use {
  uint32_t block, op, operand;
};

class Round {
public:
  Round(const FlatRegion &flat, const AllocatedMachine &machine, unsigned file,
        unsigned budget)
      : flat(flat), machine(machine), file(file), budget(budget),
        states(flat.values.size()) {}

  /// Returns whether anything changed.
  bool run();

private:
  struct State {
    Points live;
    /// Only if it could be computed again, and is live at some sample.
    SmallVector<Use, 0> uses;
    /// How many of those read it.
    uint16_t dependents = 0;
    bool isCandidate = false, isChosen = false, isLeaf = false;
  };
  /// Values whose recipes keep the same leaves alive, and so pay only together.
  using Family = SmallVector<Recipe, 1>;

  void sample();
  void findLives();
  void findCandidates();
  bool isCheap(uint32_t value) const;
  bool isKept(uint32_t leaf, uint32_t value) const;
  bool expand(Recipe &recipe, uint32_t value, uint32_t wanted,
              bool fully) const;
  std::vector<Family> findFamilies() const;
  bool isAvailable(const Recipe &recipe) const;
  int getRelief(const Family &family) const;
  uint64_t getCost(const Recipe &recipe) const;
  void choose(const Recipe &recipe);
  void change(const Points &points, int units);
  Value compute(const Recipe &recipe, Operation *before) const;

  /// The samples after the ops from `first` up to `last`.
  Points between(uint32_t first, uint32_t last) const {
    return ~Points() << samplesBefore[first] &
           ~(~Points() << samplesBefore[last]);
  }

  /// Visits the uses of `value`, and says which need it computed anew: the
  /// first in another block, and the first after a crowded point.
  template <typename Visit>
  void forEachUse(uint32_t value, Visit visit) const {
    Use last = {flat.values[value].block, flat.values[value].op};
    for (Use use : states[value].uses) {
      visit(use, use.block != last.block ||
                     (between(last.op, use.op) & crowded).any());
      last = use;
    }
  }

  const FlatRegion &flat;
  const AllocatedMachine &machine;
  unsigned file, budget;
  std::vector<State> states;
  /// For each op.
  std::vector<uint16_t> samplesBefore;
  /// For each sample, the pressure with the choices so far.
  SmallVector<unsigned> pressures;
  Points crowded;
};

} // namespace

/// Cuts the ops with too much pressure into stretches, and takes the worst of
/// each.
void Round::sample() {
  std::vector<std::pair<unsigned, uint32_t>> excess;
  for (const FlatRegion::Block &block : flat.blocks)
    flat.forEachPressure(block, file, [&](uint32_t op, unsigned pressure) {
      if (pressure > budget)
        excess.emplace_back(pressure, op);
    });
  samplesBefore.resize(flat.ops.size() + 1);
  size_t length = llvm::divideCeil(excess.size(), crowded.size());
  for (size_t first = 0; first < excess.size(); first += length) {
    auto [pressure, op] = *llvm::max_element(
        ArrayRef(excess).drop_front(first).take_front(length));
    crowded.set(pressures.size());
    pressures.push_back(pressure);
    samplesBefore[op + 1] = 1;
  }
  std::partial_sum(samplesBefore.begin(), samplesBefore.end(),
                   samplesBefore.begin());
}

void Round::findLives() {
  // From the start of block `id`, or from the definition if that is in it.
  auto addLife = [&](uint32_t value, uint32_t id, uint32_t end) {
    const FlatRegion::Value &defined = flat.values[value];
    bool isLocal = defined.block == id && defined.op != none;
    states[value].live |=
        between(isLocal ? defined.op : flat.blocks[id].ops.first, end);
  };
  for (auto [value, borders] : flat.spans)
    if (uint32_t end = borders.last / 2; end > borders.first / 2)
      addLife(value, borders.first / 2, flat.blocks[end - 1].ops.last);
  for (auto [id, block] : llvm::enumerate(flat.blocks))
    if (samplesBefore[block.ops.first] != samplesBefore[block.ops.last])
      for (uint32_t op : block.ops)
        for (FlatRegion::Use use : flat.usesOf(flat.ops[op]))
          if (use.kills)
            addLife(use.value, id, op);
}

bool Round::isCheap(uint32_t value) const {
  uint32_t op = flat.values[value].op;
  return op != none && flat.weight(value, file) &&
         !flat.values[value].storage.isPlaced() &&
         machine.isRematerializable(flat.ops[op].op);
}

void Round::findCandidates() {
  for (auto [value, state] : llvm::enumerate(states))
    if (state.live.any() && isCheap(value)) {
      state.isCandidate = true;
      for (FlatRegion::Use use : flat.usesOf(flat.ops[flat.values[value].op]))
        if (use.value != none)
          ++states[use.value].dependents;
    }
  for (auto [id, block] : llvm::enumerate(flat.blocks))
    for (uint32_t op : block.ops)
      for (auto [operand, use] : llvm::enumerate(flat.usesOf(flat.ops[op])))
        if (use.value != none && states[use.value].isCandidate)
          states[use.value].uses.push_back(
              {uint32_t(id), op, uint32_t(operand)});
}

/// Whether `leaf` is live at most of the samples at which `value` is.
bool Round::isKept(uint32_t leaf, uint32_t value) const {
  const Points &wanted = states[value].live;
  return 2 * (wanted & states[leaf].live).count() > wanted.count();
}

/// Adds the steps that lead to `value`. With `fully` they must start from
/// values that are kept anyway. Otherwise they may also start from one that is
/// shared.
bool Round::expand(Recipe &recipe, uint32_t value, uint32_t wanted,
                   bool fully) const {
  recipe.steps.push_back(value);
  for (FlatRegion::Use use : flat.usesOf(flat.ops[flat.values[value].op])) {
    uint32_t operand = use.value;
    if (operand == none || llvm::is_contained(recipe.steps, operand) ||
        llvm::is_contained(recipe.leaves, operand))
      continue;
    bool kept = isKept(operand, wanted);
    if (!kept && recipe.steps.size() < longestRecipe && isCheap(operand) &&
        (fully || states[operand].dependents < 2)) {
      if (!expand(recipe, operand, wanted, fully))
        return false;
    } else if (!kept && fully) {
      return false;
    } else {
      recipe.leaves.push_back(operand);
    }
  }
  return true;
}

std::vector<Round::Family> Round::findFamilies() const {
  llvm::MapVector<std::pair<uint32_t, uint32_t>, Family> families;
  std::vector<Family> all;
  for (auto [value, state] : llvm::enumerate(states)) {
    if (!state.isCandidate)
      continue;
    Recipe recipe;
    if (!expand(recipe, value, value, /*fully=*/true))
      expand(recipe = {}, value, value, /*fully=*/false);
    // Values are numbered in the order of their definitions.
    llvm::sort(recipe.steps);
    SmallVector<uint32_t, 3> added;
    for (uint32_t leaf : recipe.leaves)
      if (!isKept(leaf, value))
        added.push_back(leaf);
    if (added.empty())
      all.push_back({std::move(recipe)});
    else if (added.size() <= 2)
      families[{added.front(), added.back()}].push_back(std::move(recipe));
  }
  for (auto &[leaves, family] : families)
    all.push_back(std::move(family));
  return all;
}

/// Within a round, no value is both computed again and computed from.
bool Round::isAvailable(const Recipe &recipe) const {
  const State &state = states[recipe.steps.back()];
  return !state.isLeaf && (state.live & crowded).any() &&
         llvm::none_of(recipe.leaves,
                       [&](uint32_t leaf) { return states[leaf].isChosen; });
}

/// The units that the family would free, summed over the crowded samples.
int Round::getRelief(const Family &family) const {
  int relief = 0;
  llvm::SmallDenseMap<uint32_t, Points> extensions;
  for (const Recipe &recipe : family) {
    if (!isAvailable(recipe))
      continue;
    uint32_t value = recipe.steps.back();
    Points freed = states[value].live & crowded;
    relief += freed.count() * flat.weight(value, file);
    for (uint32_t leaf : recipe.leaves)
      extensions[leaf] |= freed & ~states[leaf].live;
  }
  for (const auto &[leaf, points] : extensions)
    relief -= points.count() * flat.weight(leaf, file);
  return relief;
}

uint64_t Round::getCost(const Recipe &recipe) const {
  uint64_t cost = 0;
  forEachUse(recipe.steps.back(), [&](Use use, bool isAnew) {
    cost += isAnew * flat.blocks[use.block].getFrequency();
  });
  return cost * recipe.steps.size();
}

void Round::change(const Points &points, int units) {
  for (auto [index, pressure] : llvm::enumerate(pressures))
    if (points[index])
      crowded[index] = (pressure += units) > budget;
}

Value Round::compute(const Recipe &recipe, Operation *before) const {
  OpBuilder builder(before);
  llvm::SmallDenseMap<uint32_t, Value> made;
  for (uint32_t step : recipe.steps) {
    const FlatRegion::Op &op = flat.ops[flat.values[step].op];
    Operation *clone = builder.clone(*op.op);
    for (auto [operand, use] :
         llvm::zip(clone->getOpOperands(), flat.usesOf(op)))
      if (use.value != none)
        operand.set(made.lookup_or(use.value, flat.values[use.value].value));
    made[step] = clone->getResult(0);
  }
  return made[recipe.steps.back()];
}

void Round::choose(const Recipe &recipe) {
  uint32_t value = recipe.steps.back();
  Value current = flat.values[value].value;
  forEachUse(value, [&](Use use, bool isAnew) {
    if (isAnew)
      current = compute(recipe, flat.ops[use.op].op);
    flat.ops[use.op].op->setOperand(use.operand, current);
  });

  State &state = states[value];
  state.isChosen = true;
  Points freed = state.live & crowded;
  for (uint32_t leaf : recipe.leaves) {
    change(state.live & ~states[leaf].live, flat.weight(leaf, file));
    states[leaf].live |= state.live;
    states[leaf].isLeaf = true;
  }
  change(flat.values[value].isGlobal ? state.live : freed,
         -flat.weight(value, file));
}

bool Round::run() {
  sample();
  findLives();
  findCandidates();
  std::vector<Family> families = findFamilies();
  std::vector<std::pair<double, uint32_t>> order;
  for (auto [index, family] : llvm::enumerate(families))
    if (int relief = getRelief(family); relief > 0) {
      uint64_t cost = 0;
      for (const Recipe &recipe : family)
        cost += getCost(recipe);
      order.emplace_back(double(cost) / relief, index);
    }
  llvm::sort(order);
  for (uint32_t index : llvm::make_second_range(order))
    if (getRelief(families[index]) > 0)
      for (const Recipe &recipe : families[index])
        if (isAvailable(recipe))
          choose(recipe);
  return !order.empty();
}

unsigned ir3::codegen::rematerialize(Region &region,
                                     const AllocatedMachine &machine,
                                     unsigned file, unsigned budget) {
  // Each round looks a little further up the chains, and at other samples.
  constexpr unsigned mostRounds = 6;
  for (unsigned round = 0;; ++round) {
    FlatRegion flat(region, machine);
    unsigned pressure = flat.peakPressure(file);
    if (pressure <= budget || round == mostRounds ||
        !Round(flat, machine, file, budget).run())
      return pressure;
    for (Block &block : llvm::reverse(region))
      for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
        if (op.use_empty() && machine.isRematerializable(&op))
          op.erase();
  }
}
