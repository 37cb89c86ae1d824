//===- Idioms.h - nir that every machine selects as a whole -----*- C++ -*-===//

#ifndef IR3_CONVERSION_SELECTION_IDIOMS_H
#define IR3_CONVERSION_SELECTION_IDIOMS_H

#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

namespace ir3 {

/// 0 or 1, if a conversion to an integer gives the column or the row of the
/// fragment's pixel.
inline std::optional<unsigned> getPixelAxis(mlir::Operation *conversion,
                                            const nir::ShaderInfo &shader) {
  auto element = conversion->getOperand(0).getDefiningOp<nir::ExtractOp>();
  auto vector = element
                    ? element.getVector().getDefiningOp<nir::SystemValueOp>()
                    : nullptr;
  if (!vector || vector.getKind() != nir::SystemValue::FragCoord ||
      element.getIndex() >= 2 || shader.pixelCenterInteger ||
      !conversion->getResult(0).getType().isInteger(32))
    return std::nullopt;
  return element.getIndex();
}

} // namespace ir3

#endif // IR3_CONVERSION_SELECTION_IDIOMS_H
