//===- Canonicalization.h - Where `--canonicalize` gets nir's patterns ----===//
//
// The patterns need the analyses, which need the dialect. So they are attached
// to it from outside, by `registerCanonicalizations`.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_CANONICALIZATION_H
#define IR3_DIALECT_NIR_IR_CANONICALIZATION_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectInterface.h"

namespace nir {

struct CanonicalizationInterface
    : mlir::DialectInterface::Base<CanonicalizationInterface> {
  explicit CanonicalizationInterface(mlir::Dialect *dialect) : Base(dialect) {}

  virtual void populate(mlir::RewritePatternSet &patterns) const = 0;
};

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_CANONICALIZATION_H
