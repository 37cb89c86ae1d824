//===- Approximation.h - Ops that end an approximation --------------------===//
//
// nir has no inverse trigonometric ops, so the importer writes polynomials. A
// driver has others, which Vulkan lets differ by far more than these ops may.
// With debug info, the location of the op that gives the angle says so.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_APPROXIMATION_H
#define IR3_DIALECT_NIR_IR_APPROXIMATION_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace nir {

constexpr llvm::StringLiteral approximateAngleMark = "approximate angle";

inline void markApproximateAngle(mlir::Operation *op) {
  mlir::MLIRContext *context = op->getContext();
  op->setLoc(mlir::FusedLoc::get(
      op->getLoc(), mlir::StringAttr::get(context, approximateAngleMark),
      context));
}

inline bool isApproximateAngle(mlir::Operation *op) {
  auto fused = op->getLoc()->findInstanceOf<mlir::FusedLoc>();
  auto mark = llvm::dyn_cast_if_present<mlir::StringAttr>(
      fused ? fused.getMetadata() : nullptr);
  return mark && mark == approximateAngleMark;
}

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_APPROXIMATION_H
