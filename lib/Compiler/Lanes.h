//===- Lanes.h - Divergence, in an author's terms ---------------*- C++ -*-===//
//
// The compiler must treat as divergent whatever might be. An author wants to
// hear only of what differs between lanes in practice, and where that starts.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_COMPILER_LANES_H
#define IR3_LIB_COMPILER_LANES_H

#include "Dialect/NIR/Analysis/Divergence.h"

namespace ir3 {

class Lanes {
public:
  explicit Lanes(mlir::Operation *root);

  bool differ(mlir::Value value) const { return divergence.isDivergent(value); }

  /// A branch by which some lanes leave `loop` well before others, or null.
  nir::IfOp findUnevenExit(nir::LoopOp loop) const;

  /// Where `value` first differs, for a message that stands at `from`.
  std::string describeCause(mlir::Value value, mlir::Location from);

private:
  bool sharesOutWork(nir::LoopOp loop, mlir::Value condition) const;
  mlir::Value findDifferingInput(mlir::Value value) const;
  mlir::Value findSource(mlir::Value value);

  nir::Divergence divergence;
  llvm::DenseMap<mlir::Value, mlir::Value> sources;
};

} // namespace ir3

#endif // IR3_LIB_COMPILER_LANES_H
