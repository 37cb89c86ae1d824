//===- Local.h - Variables that belong to one invocation ------------------===//
//
// Most variables of unoptimized SPIR-V are stored and then loaded a few
// instructions later. So a store is only noted, and a load takes the noted
// value when it is sure to be the current one. The first load that cannot be
// answered creates the `nir.variable` and goes back to emit the stores; from
// there, building SSA is left to the pass that does it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_LOCAL_H
#define IR3_LIB_TARGET_SPIRV_LOCAL_H

#include "Pointer.h"

namespace ir3::spirv {

/// A function or private variable, an output, a phi, or a function's result.
class Local {
public:
  /// `id` gives it its name and its decorations.
  Local(Importer &in, const ValueType &type, Id id);

  Pointer getPointer();
  /// Makes it a `nir.variable`, if it is not one yet.
  Value getAddress();

  Scalars load(const Pointer &pointer);
  /// `value` must live as long as the importer.
  void store(const Pointer &pointer, ArrayRef<Value> value);

  bool hasBeenStored() const { return isStored; }
  bool mayHaveBeenStored(uint32_t scalar) const {
    return isIndexed || (!noted.empty() && noted[scalar].value);
  }
  /// Promises that what it holds now is there for good.
  void freeze() { isFrozen = true; }
  /// Makes every later load a real one.
  void forget() { isForgotten = true; }

  /// Where the source last writes it. An output is sent on from that line.
  mlir::LocationAttr lastStore;

private:
  struct Note {
    Value value;
    mlir::Block *block = nullptr;
    mlir::Block *loopBody = nullptr;
  };

  struct DeferredStore {
    const ValueType *type;
    uint64_t offset;
    ArrayRef<Value> value;
    mlir::Location location;
    mlir::Block *block;
    /// Null at the start of the block.
    mlir::Operation *after;
  };

  bool isCurrent(const Note &note) const;
  bool recall(const Pointer &pointer, Scalars &result);
  Value findConstantTable();
  void nameValues(ArrayRef<Value> value);

  Importer &in;
  const ValueType &type;
  Id id;
  mlir::Location location;
  mlir::Block *birthLoop;
  Value address;
  /// By scalar; empty before the first store.
  SmallVector<Note, 4> noted;
  SmallVector<DeferredStore, 1> deferred;
  std::optional<uint32_t> tableOffset;
  /// Whether it has been stored through a computed index.
  bool isIndexed = false;
  bool isStored = false;
  bool isFrozen = false;
  bool isForgotten = false;
};

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_LOCAL_H
