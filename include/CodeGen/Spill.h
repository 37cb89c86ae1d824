//===- Spill.h - Keep values in memory until the rest fit -------*- C++ -*-===//

#ifndef IR3_CODEGEN_SPILL_H
#define IR3_CODEGEN_SPILL_H

#include "CodeGen/Constraints.h"

namespace ir3::codegen {

/// A lane's own memory, and the instructions that reach it.
class SpillArea {
public:
  virtual ~SpillArea() = default;

  /// Room for one value. Its number means nothing to the spiller.
  virtual uint32_t addSlot() = 0;
  /// Whether a slot may serve another value once its own is dead.
  virtual bool reusesSlots() const { return true; }
  /// `value` may be free.
  virtual mlir::Operation *store(mlir::Value value, uint32_t slot,
                                 mlir::Operation *before) = 0;
  /// The result has the file and width of `storage`.
  virtual mlir::Value load(Storage storage, uint32_t slot,
                           mlir::Operation *before) = 0;
  /// A value that these instructions read, if they need one. It is defined just
  /// after the inputs, stays in its register, and is no part of the budget.
  virtual mlir::Value getBase() { return {}; }
};

/// Brings the pressure of `file` down to `budget` units, or as near as the
/// instructions allow. Without an `area`, only values that can be computed
/// again give way.
void spill(mlir::Region &region, const AllocatedMachine &machine,
           const RegisterFile &file, SpillArea *area, unsigned budget);

/// One remark, at the line of most of the last operands of `stores`.
/// `demand` and `limit` are in registers.
void remarkOnSpills(llvm::ArrayRef<mlir::Operation *> stores, unsigned demand,
                    unsigned limit);

} // namespace ir3::codegen

#endif // IR3_CODEGEN_SPILL_H
