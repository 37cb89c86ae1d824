//===- Machine.h - Where a machine keeps its values -------------*- C++ -*-===//
//
// All of a machine's registers form one row of units, in which they overlap as
// they do in the hardware. A unit is as large as the smallest register. The row
// is divided into files, and each value belongs to one file.
//
// This is all that liveness and scheduling need to know. Constraints.h has what
// allocation needs besides.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_MACHINE_H
#define IR3_CODEGEN_MACHINE_H

#include "mlir/IR/Operation.h"

namespace ir3::codegen {

/// What a value's type says.
struct Storage {
  static constexpr uint16_t noUnit = 0xffff;

  /// A number of the machine's choosing, below 32.
  uint8_t file = 0;
  /// In units. A value of width 0 is passed on without a register.
  uint8_t width = 0;
  /// The first of its units in the row, once it has a register.
  uint16_t unit = noUnit;

  bool operator==(const Storage &) const = default;
  bool isPlaced() const { return unit != noUnit; }
  bool overlaps(Storage other) const {
    return unit < other.unit + other.width && other.unit < unit + width;
  }
};

/// Bit `i` stands for file `i`.
using FileSet = uint32_t;

class Machine {
public:
  virtual ~Machine() = default;

  /// Whether `op` emits nothing and its result needs no register, as for an
  /// immediate.
  virtual bool isFree(mlir::Operation *op) const = 0;
  virtual Storage getStorage(mlir::Value value) const = 0;

  bool isFreeValue(mlir::Value value) const {
    mlir::Operation *op = value.getDefiningOp();
    return op && isFree(op);
  }
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_MACHINE_H
