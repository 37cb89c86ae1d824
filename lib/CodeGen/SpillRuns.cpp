//===- SpillRuns.cpp - Spill several registers with each access -----------===//

#include "CodeGen/SpillRuns.h"

#include "CodeGen/Spill.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace ir3::codegen;

namespace {

constexpr uint32_t none = FlatRegion::none;
/// In ops. Accesses further apart are not merged, which bounds the time.
constexpr uint32_t reach = 512;

/// Takes slots for words, until they have been laid out.
class SingleSlots : public SpillArea {
public:
  explicit SingleSlots(RunArea &area) : area(area) {}

  uint32_t addSlot() override { return count++; }
  bool reusesSlots() const override { return false; }
  Operation *store(Value value, uint32_t slot, Operation *before) override {
    return area.store(value, slot, before);
  }
  Value load(Storage, uint32_t slot, Operation *before) override {
    return area.load(1, slot, before)->getResult(0);
  }

  RunArea &area;
  uint32_t count = 0;
};

struct Access {
  uint32_t op, slot;
  bool isStore;
  /// The op in whose place it happens in the end.
  uint32_t place = op;
};

class Merger {
public:
  Merger(Region &region, const Machine &machine, unsigned file, RunArea &area,
         unsigned numSlots, unsigned limit)
      : flat(region, machine), machine(machine), file(file), area(area),
        limit(limit), accesses(flat.blocks.size()), words(numSlots),
        pressures(flat.ops.size()), ends(flat.values.size()) {
    for (auto [block, found] : llvm::zip(flat.blocks, accesses))
      for (uint32_t op : block.ops)
        if (std::optional<uint32_t> slot = area.findWord(flat.ops[op].op))
          found.push_back({op, *slot, !flat.ops[op].results.size()});
  }

  SpillCost run() {
    layOut(bundleSlots());
    for (auto [block, found] : llvm::zip(flat.blocks, accesses)) {
      if (found.empty())
        continue;
      measure(block);
      hoistLoads(found);
      sinkStores(found);
      cost.accesses += block.getFrequency() * rewrite(found);
    }
    return cost;
  }

private:
  /// Slots that are to be neighbours, in order.
  using Bundle = SmallVector<uint32_t, 4>;

  std::vector<Bundle> bundleSlots() const;
  void layOut(std::vector<Bundle> bundles);
  void measure(const FlatRegion::Block &block);
  void hoistLoads(MutableArrayRef<Access> found);
  void sinkStores(MutableArrayRef<Access> found);
  unsigned rewrite(MutableArrayRef<Access> found);

  uint32_t getCell(const Access &access) const {
    return words[access.slot] / area.cellWords;
  }

  /// Keeps one more value live after each op from a start up to `end`, if all
  /// of them fit.
  bool extend(ArrayRef<uint32_t> starts, uint32_t end) {
    auto add = [&](int units) {
      unsigned peak = 0;
      for (uint32_t start : starts)
        for (uint32_t op = start; op < end; ++op)
          peak = std::max(peak, pressures[op] += units);
      return peak;
    };
    if (add(1) <= limit)
      return true;
    add(-1);
    return false;
  }

  FlatRegion flat;
  const Machine &machine;
  unsigned file;
  RunArea &area;
  unsigned limit;
  /// For each block.
  std::vector<SmallVector<Access, 0>> accesses;
  /// For each slot.
  std::vector<uint32_t> words;
  /// In the current block: the registers in use after each op, and the op at
  /// which each value dies.
  std::vector<unsigned> pressures;
  std::vector<uint32_t> ends;
  SpillCost cost;
};

} // namespace

std::vector<Merger::Bundle> Merger::bundleSlots() const {
  llvm::MapVector<std::pair<uint32_t, uint32_t>, uint64_t> affinities;
  std::vector<uint32_t> firstAccess(words.size(), none);
  for (auto [block, found] : llvm::zip(flat.blocks, accesses)) {
    std::array<SmallVector<Access>, 2> earlier;
    for (const Access &access : found) {
      firstAccess[access.slot] = std::min(firstAccess[access.slot], access.op);
      // Each access of the same kind that lies between halves the weight.
      uint64_t weight = block.getFrequency() << area.cellWords;
      for (const Access &other : llvm::reverse(
               ArrayRef(earlier[access.isStore]).take_back(area.cellWords - 1)))
        if (weight /= 2;
            other.slot != access.slot && access.op - other.op < reach)
          affinities[std::minmax(other.slot, access.slot)] += weight;
      earlier[access.isStore].push_back(access);
    }
  }
  auto pairs = affinities.takeVector();
  auto order = llvm::to_vector(llvm::make_pointer_range(pairs));
  llvm::sort(order, [](const auto *a, const auto *b) {
    return std::pair(b->second, a) < std::pair(a->second, b);
  });

  std::vector<Bundle> bundles(words.size());
  std::vector<uint32_t> owners(words.size());
  for (uint32_t slot = 0; slot < words.size(); ++slot)
    if (owners[slot] = slot; firstAccess[slot] != none)
      bundles[slot] = {slot};
  for (const auto *pair : order) {
    auto [first, second] = pair->first;
    Bundle &into = bundles[owners[first]], &from = bundles[owners[second]];
    if (&into == &from || into.size() + from.size() > area.cellWords)
      continue;
    for (uint32_t slot : std::exchange(from, {})) {
      into.push_back(slot);
      owners[slot] = owners[first];
    }
  }

  llvm::erase_if(bundles, [](const Bundle &bundle) { return bundle.empty(); });
  // Slots are numbered as their values are defined, so a run stays one.
  for (Bundle &bundle : bundles)
    llvm::sort(bundle);
  llvm::sort(bundles, [&](const Bundle &a, const Bundle &b) {
    return firstAccess[a.front()] < firstAccess[b.front()];
  });
  return bundles;
}

/// Gives each bundle the first words that are free for all its life.
void Merger::layOut(std::vector<Bundle> bundles) {
  // A slot that one block writes and then reads is free outside that stretch.
  // Any other is taken throughout.
  constexpr FlatRegion::Range always = {0, none};
  std::vector<FlatRegion::Range> lives(words.size());
  for (auto [block, found] : llvm::zip(flat.blocks, accesses))
    for (const Access &access : found) {
      FlatRegion::Range &life = lives[access.slot];
      if (!life.size())
        life = access.isStore ? FlatRegion::Range{access.op, access.op + 1}
                              : always;
      else if (life.last != none && block.ops.contains(life.first))
        life.last = access.op + 1;
      else
        life = always;
    }

  std::vector<uint32_t> takenUntil;
  for (const Bundle &bundle : bundles) {
    FlatRegion::Range life = {none, 0};
    for (uint32_t slot : bundle)
      life = {std::min(life.first, lives[slot].first),
              std::max(life.last, lives[slot].last)};
    auto isFree = [&](uint32_t first) {
      return first % area.cellWords + bundle.size() <= area.cellWords &&
             llvm::all_of(llvm::seq<uint32_t>(first, first + bundle.size()),
                          [&](uint32_t word) {
                            return word >= takenUntil.size() ||
                                   takenUntil[word] <= life.first;
                          });
    };
    uint32_t word = 0;
    while (!isFree(word))
      ++word;
    takenUntil.resize(std::max(takenUntil.size(), word + bundle.size()));
    for (uint32_t slot : bundle) {
      words[slot] = word;
      takenUntil[word++] = life.last;
    }
  }
  cost.words = takenUntil.size();
}

void Merger::measure(const FlatRegion::Block &block) {
  flat.forEachPressure(block, file, [&](uint32_t op, unsigned units) {
    pressures[op] = units;
    for (FlatRegion::Use use : flat.usesOf(flat.ops[op]))
      if (use.value != none)
        ends[use.value] = use.kills ? op : block.ops.last;
  });
}

void Merger::hoistLoads(MutableArrayRef<Access> found) {
  // By cell, and by word.
  DenseMap<uint32_t, uint32_t> lastLoads, lastStores;
  for (Access &access : found) {
    if (access.isStore) {
      lastStores[words[access.slot]] = access.op;
      continue;
    }
    auto [last, isFirst] = lastLoads.try_emplace(getCell(access));
    uint32_t &place = last->second;
    if (!isFirst && access.op - place < reach &&
        lastStores.lookup(words[access.slot]) <= place &&
        extend(place, access.op))
      access.place = place;
    else
      place = access.op;
  }
}

void Merger::sinkStores(MutableArrayRef<Access> found) {
  llvm::sort(found, [](const Access &a, const Access &b) {
    return std::pair(a.place, a.op) < std::pair(b.place, b.op);
  });
  // For each cell, the stores that happen together last.
  DenseMap<uint32_t, SmallVector<Access *, 4>> batches;
  for (Access &access : found) {
    SmallVector<Access *, 4> &batch = batches[getCell(access)];
    auto isSameWord = [&](const Access *other) {
      return words[other->slot] == words[access.slot];
    };
    if (!access.isStore) {
      if (llvm::any_of(batch, isSameWord))
        batch.clear();
      continue;
    }

    SmallVector<uint32_t, 4> starts;
    bool adjoins = false;
    for (const Access *other : batch) {
      adjoins |=
          llvm::AbsoluteDifference(words[other->slot], words[access.slot]) == 1;
      if (uint32_t value = flat.usesOf(flat.ops[other->op]).back().value;
          value != none)
        starts.push_back(std::max(other->place, ends[value]));
    }
    if (!adjoins || llvm::any_of(batch, isSameWord) ||
        access.op - batch.front()->op >= reach || !extend(starts, access.op))
      batch.clear();
    for (Access *other : batch)
      other->place = access.op;
    batch.push_back(&access);
  }
}

/// Returns how many accesses are left.
unsigned Merger::rewrite(MutableArrayRef<Access> found) {
  llvm::sort(found, [&](const Access &a, const Access &b) {
    return std::pair(a.place, words[a.slot]) <
           std::pair(b.place, words[b.slot]);
  });
  unsigned count = 0;
  for (ArrayRef<Access> rest = found; !rest.empty(); ++count) {
    ArrayRef<Access> batch = rest.take_while([&](const Access &access) {
      return access.place == rest.front().place;
    });
    rest = rest.drop_front(batch.size());
    uint32_t first = words[batch.front().slot];
    Operation *before = flat.ops[batch.front().place].op;
    if (batch.front().isStore) {
      area.store(llvm::map_to_vector(
                     batch,
                     [&](const Access &access) {
                       return flat.ops[access.op].op->getOperands().back();
                     }),
                 first, before);
      continue;
    }
    Operation *load =
        area.load(words[batch.back().slot] - first + 1, first, before);
    for (const Access &access : batch)
      flat.ops[access.op].op->getResult(0).replaceAllUsesWith(
          load->getResult(words[access.slot] - first));
  }
  for (const Access &access : found) {
    Operation *op = flat.ops[access.op].op;
    llvm::SmallSetVector<Operation *, 4> free;
    for (Value operand : op->getOperands())
      if (machine.isFreeValue(operand))
        free.insert(operand.getDefiningOp());
    op->erase();
    for (Operation *operand : free)
      if (operand->use_empty())
        operand->erase();
  }
  return count;
}

SpillCost ir3::codegen::spillInRuns(Region &region,
                                    const AllocatedMachine &machine,
                                    const RegisterFile &file, RunArea &area,
                                    unsigned budget, unsigned limit) {
  SingleSlots slots(area);
  spill(region, machine, file, &slots, budget);
  return Merger(region, machine, file.id, area, slots.count, limit).run();
}
