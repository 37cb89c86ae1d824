//===- BodyBuilder.h - Builds the one function of a shader ----------------===//
//
// SPIR-V lets a value be used wherever its definition dominates, but a nir
// value is confined to its region. This builder bridges the two, and so keeps
// the IR valid whatever the module does with its ids.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_BODYBUILDER_H
#define IR3_LIB_TARGET_SPIRV_BODYBUILDER_H

#include "Dialect/NIR/IR/Builder.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace ir3::spirv {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;
using mlir::Value;

/// A SPIR-V value, flattened.
using Scalars = SmallVector<Value, 4>;

class BodyBuilder : public nir::Builder {
  using Value = mlir::Value;

public:
  BodyBuilder(mlir::Location location, Listener *listener);
  ~BodyBuilder();

  /// Ops go to a pool until this is called. That is where the module's
  /// constants wait, so that only those that are used reach the function, in an
  /// order that debug information has no bearing on.
  void startBody(mlir::Block *entry);
  /// Puts the variables and the constants at the top of the function.
  void finishBody();
  /// For a function that is a graph of blocks, where dominance is all that a
  /// value needs. What would be pooled goes to the end of `first`.
  void startGraph(mlir::Block *first) { graphEntry = first; }

  bool isPooled(Value value) const { return value.getParentBlock() == &pool; }
  Value createPooled(mlir::Type type, std::optional<uint64_t> bits);

  /// Builds into `block`, which is nested in the current one, until `leave`.
  void enter(mlir::Block *block, bool isLoopBody = false);
  void leave();
  unsigned getDepth() const { return nest.size() - 1; }
  /// Whether `block` is the current one or encloses it.
  bool isOpen(mlir::Block *block) const;
  /// The body of the innermost loop that may repeat, or null.
  mlir::Block *getLoopBody() const { return nest.back().loopBody; }

  /// Returns `value` in a form that the current block may use. One from a
  /// region that has ended is rebuilt or passed through a variable.
  Value use(Value value);

  Value createVariable(uint32_t size, uint32_t align, mlir::Location location);
  Value createVariable(mlir::Type type);
  mlir::Type getPointerType(nir::Space space) {
    return nir::PointerType::get(getContext(), space);
  }

private:
  struct Level {
    mlir::Block *block;
    mlir::Block *loopBody;
  };

  mlir::Block pool;
  mlir::Block prologue;
  mlir::Block *graphEntry = nullptr;
  SmallVector<Level, 16> nest;
  llvm::SmallPtrSet<mlir::Block *, 16> enclosing;
  llvm::DenseMap<Value, Value> variableOfValue;
};

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_BODYBUILDER_H
