//===- SelectorBase.h - What every machine's selector does ------*- C++ -*-===//
//
// A selector walks the nir of a shader once, in order, and builds machine ops
// beside it. It never changes the nir, so a pattern may look at any of it.
//
// Each nir value maps to a list of registers. A machine says how many a type
// takes and how its blocks end, and gets the walk, the patterns' order and the
// translation of structured control flow from here.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_SELECTION_SELECTORBASE_H
#define IR3_CONVERSION_SELECTION_SELECTORBASE_H

#include "Conversion/Selection/PatternSet.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Support/ValueMap.h"
#include "llvm/Support/Allocator.h"

namespace ir3 {

using Values = llvm::SmallVector<mlir::Value, 4>;

/// A block, and the values for its arguments.
struct Edge {
  mlir::Block *block;
  Values arguments = {};
};

/// A nir i1, or its negation.
struct Boolean {
  mlir::Value value;
  bool inverted = false;

  /// The same truth, from a value that is no `nir.inot`.
  Boolean stripNegations() const;
};

class SelectorBase {
public:
  SelectorBase(const SelectorBase &) = delete;
  SelectorBase &operator=(const SelectorBase &) = delete;

  const nir::ShaderInfo &shader;
  mlir::func::FuncOp function;

  //===--------------------------------------------------------------------===//
  // Values

  /// The registers of a nir value. They live as long as the selector.
  llvm::ArrayRef<mlir::Value> getAll(mlir::Value value) const {
    return registers.at(value);
  }
  /// The register of a nir scalar.
  mlir::Value get(mlir::Value value) const { return getAll(value).front(); }

  /// Gives the nir `values` their registers, which are listed in order.
  void map(mlir::ValueRange values, mlir::ValueRange registers);
  /// Does so for the results of `op`, and succeeds.
  mlir::LogicalResult define(mlir::Operation *op, mlir::ValueRange registers) {
    map(op->getResults(), registers);
    return mlir::success();
  }

  /// Whether a nir value is the same in all active lanes.
  bool isUniform(mlir::Value value);

  //===--------------------------------------------------------------------===//
  // Control flow

  /// A block that is not laid out until it is started. Its arguments are the
  /// registers of values of these nir types.
  mlir::Block *createBlockFor(mlir::TypeRange types);
  /// Lays out `block` after all others, and goes on in it.
  void startBlock(mlir::Block *block);
  /// Ends the current block.
  virtual void jump(const Edge &edge) = 0;
  /// Whether the current block has yet to be ended.
  bool isReachable() const { return cursor.getInsertionBlock(); }

  /// Selects the ops of a nir block, as far as they can be reached.
  void selectBlock(mlir::Block &block);

  //===--------------------------------------------------------------------===//
  // The shader as a whole

  /// What a family of patterns remembers about this shader. It starts as `T()`.
  template <typename T>
  T &getState() {
    static char key;
    std::shared_ptr<void> &state = states[&key];
    if (!state)
      state = std::make_shared<T>();
    return *static_cast<T *>(state.get());
  }

  /// Says why a pattern does not apply, for `--explain-rewrite`, and fails.
  mlir::LogicalResult refuse(const llvm::Twine &reason) const {
    return reporter.refuse<mlir::LogicalResult>(reason);
  }
  /// Reports an error at the current op, ends selection, and fails.
  mlir::LogicalResult error(const llvm::Twine &message);
  /// Does so for something valid that this GPU cannot do.
  mlir::LogicalResult unsupported(const llvm::Twine &feature);
  bool hasFailed() const { return failed; }

protected:
  /// `location` is the builder's, and follows the op that is being selected.
  SelectorBase(mlir::OpBuilder &builder, mlir::Location &location,
               mlir::func::FuncOp function, mlir::Region &body,
               const PatternSetBase &patterns, llvm::StringRef gpuName);
  ~SelectorBase() = default;

  /// Selects all of `function` into `body`, but leaves its last block open.
  mlir::LogicalResult selectFunction();

  /// The types of the registers that hold a value of a nir type.
  virtual void
  appendRegisterTypes(mlir::Type type,
                      llvm::SmallVectorImpl<mlir::Type> &types) = 0;
  /// Ends the current block. `first` is taken where `condition` holds. Unless
  /// it leaves the region, its block is the next to be laid out.
  virtual void branchOn(Boolean condition, const Edge &first,
                        const Edge &second) = 0;
  /// Ends the current block with a branch that no lane takes to `never`.
  virtual void branchNever(mlir::Block *never, const Edge &always) = 0;

  /// The value that `create` made for `key`, at the top of the entry block.
  mlir::Value getFreeValue(uint64_t key,
                           llvm::function_ref<mlir::Value()> create);

private:
  friend struct ControlFlowSelector;

  void selectOp(mlir::Operation *op);

  mlir::OpBuilder &cursor;
  mlir::Location &location;
  mlir::Region &body;
  const PatternSetBase &patterns;
  llvm::StringRef gpuName;
  RewriteReporter reporter;
  bool failed = false;

  llvm::BumpPtrAllocator arena;
  ValueMap<llvm::ArrayRef<mlir::Value>> registers;
  llvm::DenseMap<uint64_t, mlir::Value> freeValues;
  llvm::SmallDenseMap<void *, std::shared_ptr<void>, 8> states;
};

/// Whether `function` has the form that selection takes.
bool isSelectable(mlir::func::FuncOp function);
/// The entry point of `module`, if it has that form. Otherwise reports that,
/// and returns null.
mlir::func::FuncOp getSelectableEntry(mlir::ModuleOp module);
/// Reports a shader that forms quads but has no launch tile.
mlir::LogicalResult checkLaunchTile(mlir::Location location,
                                    const nir::ShaderInfo &shader);
/// For hardware that launches invocations in rows: if the shader has a launch
/// tile, gives each lane the local id that it would have had in tiles. The nir
/// is then good for selection alone.
void arrangeInTiles(mlir::func::FuncOp function);
/// Removes the nir of a module whose machine code has been built.
void eraseSelectedFunctions(mlir::ModuleOp module);

/// Refuses a shader that needs more of `what` than its GPU has.
bool checkLimit(mlir::Location location, llvm::StringRef gpuName,
                uint64_t needed, uint64_t limit, llvm::StringRef what);

/// The rounding flag that `op` has or the shader's float controls imply for a
/// result of `width` bits, or `None`.
nir::AluFlags getRequiredRounding(nir::AluOp op, const nir::ShaderInfo &shader,
                                  unsigned width);

} // namespace ir3

#endif // IR3_CONVERSION_SELECTION_SELECTORBASE_H
