//===- Outstanding.h - What is still in flight at some point ----*- C++ -*-===//
//
// The legalizer's state. It answers what an instruction must wait for, and is
// then told that the instruction has been issued. States only grow by `join`,
// so a loop reaches a fixed point.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_LEGALIZE_OUTSTANDING_H
#define IR3_LIB_DIALECT_IR3_LEGALIZE_OUTSTANDING_H

#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Timing.h"

namespace ir3 {

struct Wait {
  bool ss = false, sy = false;
  unsigned slots = 0;
  /// The flags belong on the very next word, even if that is a nop.
  bool atOnce = false;
};

class Outstanding {
public:
  Outstanding(const adreno::GPU &gpu, adreno::Stage stage)
      : gpu(&gpu), stage(stage) {}

  /// What must pass before `inst`. `outputs` are read without delay.
  Wait getWait(InstOp inst, Pipe pipe, mlir::ValueRange outputs) const;

  /// Whether `inst`, whose result needs a flag, should carry that flag itself.
  /// It would otherwise hold up the readers of older results.
  bool paysToWaitFirst(InstOp inst, Pipe pipe, unsigned slots) const;

  /// Applies the flags and lets the slots go by.
  void pass(Wait wait);
  void issue(InstOp inst, Pipe pipe);
  /// Notes that a texel is on its way to `value`.
  void expect(mlir::Value value);
  /// Makes the next instruction wait for everything.
  void fence() { owed = {true, true}; }

  /// Takes all that is in flight to have arrived, though it needs its flags.
  void forgetTime() { left = {}; }

  /// Adds the hazards of another path. Returns whether any was new.
  bool join(const Outstanding &other);
  /// The part that concerns the wave as a whole, and not its lanes.
  Outstanding getShared() const;

private:
  /// Two units that no register has stand for the const file and the varyings.
  static constexpr unsigned constFile = Register::numUnits - 1;
  static constexpr unsigned varyings = constFile - 1;

  /// What is in flight at a unit: any of these.
  using Marks = uint8_t;
  enum : Marks {
    ShortWrite = 1,
    LongWrite = 2,
    /// Written by the scalar ALU, as a full or as a half register.
    ScalarWrite = 4,
    ScalarHalfWrite = 8,
    /// Read by what only (ss) waits for, or by what either flag does.
    ShortRead = 16,
    LongRead = 32,
    ScalarRead = 64
  };

  /// A vector ALU result, and the slots since its write.
  struct Recent {
    Register reg;
    int age;
    uint16_t first = reg.firstUnit(), end = first + reg.width();
  };

  Marks get(Register reg) const {
    codegen::Storage at = toStorage(reg, gpu->mergedRegisters);
    return marks[at.unit] | marks[at.unit + at.width - 1];
  }
  void add(Marks more, Register reg) {
    codegen::Storage at = toStorage(reg, gpu->mergedRegisters);
    marks[at.unit] |= more;
    marks[at.unit + at.width - 1] |= more;
  }
  /// The marks that concern a reader or a writer of `reg`.
  Marks getWrites(Register reg, Pipe pipe) const;
  void elapse(unsigned cycles) {
    for (unsigned &each : left)
      each -= std::min(each, cycles);
  }

  std::array<Marks, numStorageUnits> marks = {};
  llvm::SmallVector<Recent, 8> recent;
  Wait owed;
  /// Modelled cycles until (ss) and (sy) would not stall.
  std::array<unsigned, 2> left = {};
  const adreno::GPU *gpu;
  adreno::Stage stage;
};

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_LEGALIZE_OUTSTANDING_H
