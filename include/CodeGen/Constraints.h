//===- Constraints.h - What a machine asks of the allocator -----*- C++ -*-===//
//
// The allocator knows no instruction. As in regalloc2, a machine describes each
// op by what it demands of its operands' and results' registers, and writes the
// copies that the allocator asks for. A value whose type names a register keeps
// it, so no two such values may overlap.
//
// Requires: a terminator that passes arguments has one successor, and no other
//           operands.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_CONSTRAINTS_H
#define IR3_CODEGEN_CONSTRAINTS_H

#include "CodeGen/FlatRegion.h"

namespace ir3::codegen {

struct RegisterFile {
  /// As in Storage.
  uint8_t id = 0;
  /// Where it starts in the row. All else here counts units from there.
  uint16_t firstUnit = 0;
  /// How many registers of each width have names. So if there are two widths,
  /// the narrow values can use only the lower part of the file.
  uint16_t numRegisters = 0;
  /// The width of its widest values. Any others take one unit.
  uint8_t fullWidth = 1;
  /// Units that are not to be used.
  FlatRegion::Range gap = {};
  /// The lanes of a wave share one copy of it.
  bool isPerWave = false;
  /// One instruction can exchange two registers of the same width.
  bool canSwap = false;

  unsigned getNumUnits() const { return numRegisters * fullWidth; }
  Storage at(unsigned unit, unsigned width) const {
    return {id, uint8_t(width), uint16_t(firstUnit + unit)};
  }
};

/// Operands that must be in consecutive registers, even if they are free
/// values.
struct Run {
  enum Kind : uint8_t {
    Anywhere,
    /// It starts where the results do. Either may be longer.
    Tied,
    /// It starts at `storage.unit`.
    Fixed
  };

  uint16_t firstOperand, size;
  /// That of its first register.
  Storage storage;
  Kind kind = Anywhere;
};

/// By default operands are anywhere, results are consecutive, and a result may
/// take the register of an operand that dies.
struct Constraints {
  /// A tied run comes first.
  llvm::ArrayRef<Run> runs;
  /// Registers that it destroys after it has read its operands.
  llvm::ArrayRef<Storage> clobbers;
  /// If not 0, the results must be among this many first registers.
  uint16_t numRegisters = 0;
  /// For about this many ops, or until a result is read, a write to a register
  /// of its operands or unused results would be held up. Only a hint.
  uint8_t lingers = 0;
  /// Such a write to a result, or to a tied run, would wait for memory.
  bool lingersLong : 1 = false;
  /// Its results are in their registers from the launch on. Such ops come
  /// first.
  bool isInput : 1 = false;
  /// No move may come between it and the op before. It must have no runs.
  bool isJoined : 1 = false;
  /// It only copies operand 0, and can go if the result has the same register.
  bool isCopy : 1 = false;
  /// It may still read its operands after it has written.
  bool writesEarly : 1 = false;
  /// Its results need not be consecutive.
  bool scattersResults : 1 = false;
  /// Its results could live in no other file, and so are placed first.
  bool goesFirst : 1 = false;
};

class AllocatedMachine : public Machine {
public:
  /// Appends the runs of `op` to `runs`, and leaves `Constraints::runs` alone.
  virtual void constrain(mlir::Operation *op, Constraints &constraints,
                         std::vector<Run> &runs) const = 0;
  /// Whether any bits will do for `value`, which then is never copied.
  virtual bool isUndefined(mlir::Value value) const = 0;
  /// Whether `op` is cheap, and a clone of it gives the same one result
  /// wherever that is used.
  virtual bool isRematerializable(mlir::Operation *op) const = 0;

  virtual void setStorage(mlir::Value value, Storage storage) const = 0;
  /// `value` may be free or of another file. If it is undefined, so is the
  /// result, and no instruction is needed.
  virtual mlir::Value createCopy(mlir::Value value, Storage to,
                                 mlir::Operation *before) const = 0;
  /// For a file that `canSwap`. Returns each value in the other's register.
  virtual std::pair<mlir::Value, mlir::Value>
  createSwap(mlir::Value, mlir::Value, mlir::Operation *before) const {
    llvm_unreachable("the machine has no file that can swap");
  }
};

/// A snapshot of a region, with the constraints of each op.
class ConstrainedRegion : public FlatRegion {
public:
  ConstrainedRegion(mlir::Region &region, const AllocatedMachine &machine);
  ConstrainedRegion(ConstrainedRegion &&) = default;
  ConstrainedRegion &operator=(ConstrainedRegion &&) = default;

  const AllocatedMachine *machine;
  std::vector<Constraints> constraints;

private:
  std::vector<Run> runs;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_CONSTRAINTS_H
