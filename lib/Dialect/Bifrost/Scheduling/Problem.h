//===- Problem.h - A block, as the search for tuples sees it ----*- C++ -*-===//
//
// The instructions stand in a base order, and are named by their rank in it.
// The search never looks more than 63 ranks past the first that it has yet to
// place, so each set that it needs fits one word, and anything further back is
// known to be placed.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_BIFROST_SCHEDULING_PROBLEM_H
#define IR3_LIB_DIALECT_BIFROST_SCHEDULING_PROBLEM_H

#include "CodeGen/Frontier.h"
#include "Dialect/Bifrost/IR/Sources.h"

namespace ir3::bifrost {

inline constexpr uint32_t none = codegen::FlatRegion::none;

/// What instructions take, in halves of a tuple: of each unit, if they have no
/// choice; of the two together; and of the FAU, which one in two literals can
/// share.
struct Work {
  int32_t fma = 0, add = 0, either = 0, fau = 0;

  Work operator+(const Work &other) const {
    return {fma + other.fma, add + other.add, either + other.either,
            fau + other.fau};
  }
  Work operator-(const Work &other) const {
    return {fma - other.fma, add - other.add, either - other.either,
            fau - other.fau};
  }
  /// No schedule is shorter.
  int32_t getBound() const { return std::max({fma, add, either}); }
  /// Instructions that read one uniform can share it, so this is only a guess.
  int32_t getEstimate() const { return std::max(getBound(), fau); }
};

/// An instruction, a pair, a fence, or a terminator that needs an instruction.
struct Item {
  /// How it runs in one unit. A pair has only the ADD unit's.
  struct Form {
    bool exists = false;
    /// It is that of findAlternative.
    bool isAlternative = false;
    bool usesFAU = false;
    /// A bit for each of `reads` that cannot be `t`.
    uint8_t noStage = 0;
    FAUUse fau;
  };

  const Form &on(Unit unit) const { return forms[unsigned(unit)]; }
  llvm::ArrayRef<uint32_t> getReads() const { return {reads.data(), numReads}; }

  mlir::Operation *op;
  /// Bit 64 - d is the predecessor d ranks back; bit d is the successor d
  /// ahead.
  uint64_t predecessors = 0, successors = 0;
  /// Once allocated: all the registers that it names, and its staging ones.
  uint64_t registers = 0, stagingRegisters = 0;
  /// The values of its register sources, each once.
  std::array<uint32_t, maxSources> reads = {};
  /// The value that it gives to the passthrough of each unit, or `none`.
  std::array<uint32_t, 2> results = {none, none};
  /// Into Problem::staged: the values of its staging registers.
  codegen::FlatRegion::Range staged;
  /// The fewest tuples of arithmetic from its own to the end, in each unit.
  std::array<uint32_t, 2> heights = {};
  /// The registers in use just before or after it, in the base order.
  int32_t pressure = 0;
  uint8_t numReads = 0, numResults = 0;
  /// How many registers it destroys besides.
  uint8_t clobbers = 0;
  /// A bit for each of `reads` that cannot be `t0` or `t1`.
  uint8_t noPrevious = 0;
  bool isFence = false, isPair = false;
  /// It takes the clause's one place for a message.
  bool isMessage = false;
  /// Its result has no register, so the next item must be in its tuple.
  bool isJoined = false;
  /// It must be in a clause's last tuple.
  bool isLast = false;
  /// A port writes a register for it, whoever reads that.
  bool alwaysWrites = false;
  /// What it needs of the clause, unless denormals do not matter to it.
  std::optional<Flush> flush;
  /// The unit that an earlier schedule chose.
  std::optional<Unit> wish;
  Work work;
  std::array<Form, 2> forms;

  /// Whether its tuple counts as arithmetic.
  bool isArithmetic() const { return isPair || (!isMessage && !isFence); }
  uint32_t getHeight() const { return std::min(heights[0], heights[1]); }
};

/// Who reads a value within the block.
struct Readers {
  /// The block that the rest is about.
  const codegen::FlatRegion::Block *block = nullptr;
  /// Bit 63 - d is the reader d ranks before the `last`.
  uint64_t mask = 0;
  uint32_t last = 0;
  /// The rank of the item that defines it, or `none`.
  uint32_t producer = none;
  bool isLiveOut = false;
  /// A message reads it from its register.
  bool isStaged = false;
};

/// Serves each block of a region in turn.
class Problem {
public:
  Problem(const codegen::FlatRegion &region, const GPU &gpu)
      : values(region.values.size()), region(region), gpu(gpu) {}

  /// Reports an instruction whose sources fit no tuple.
  mlir::LogicalResult load(const codegen::FlatRegion::Block &block,
                           const codegen::DependenceGraph &graph,
                           const codegen::Order &base);

  llvm::ArrayRef<uint32_t> getStaged(const Item &item) const {
    return llvm::ArrayRef(staged).slice(item.staged.first, item.staged.size());
  }

  /// As a bit; zero before allocation.
  uint64_t getRegisterOf(uint32_t value) const {
    codegen::Storage storage = region.values[value].storage;
    return storage.isPlaced() ? Register(storage.unit).mask() : 0;
  }

  /// Gives an item the unit of its tuple, and with that perhaps another op.
  mlir::Operation *commit(uint32_t rank, Unit unit);

  std::vector<Item> items;
  /// By the numbers of the region.
  std::vector<Readers> values;
  int32_t peak = 0;
  Work work;

private:
  Readers &touch(uint32_t value);
  mlir::LogicalResult describe(Item &item, const codegen::FlatRegion::Op &op);
  void describeResults(Item &item, const codegen::FlatRegion::Op &op);
  void findReaders(llvm::ArrayRef<const codegen::FlatRegion::Op *> ops,
                   int32_t live);
  void findHeights(const codegen::DependenceGraph &graph,
                   const codegen::Order &base);

  const codegen::FlatRegion &region;
  const GPU &gpu;
  const codegen::FlatRegion::Block *block = nullptr;
  std::vector<uint32_t> staged, ranks;
  /// How many values are live at each border of the region's blocks.
  std::vector<uint32_t> numLive =
      region.sumOverLive([](uint32_t) { return 1U; });
};

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_SCHEDULING_PROBLEM_H
