//===- Tiles.cpp - Quads on hardware that launches in rows ----------------===//
//
// The lanes of a band of rows, one tile high, stay in it and exchange their
// ids.
//
//===----------------------------------------------------------------------===//

#include "Conversion/Selection/SelectorBase.h"
#include "Dialect/NIR/IR/Builder.h"

using namespace nir;
using mlir::Value;

mlir::LogicalResult ir3::checkLaunchTile(mlir::Location location,
                                         const ShaderInfo &shader) {
  if (shader.derivativeGroup == DerivativeGroup::Quads &&
      !shader.getLaunchTile())
    return emitError(location) << "derivatives in quads need a workgroup whose "
                                  "width and height are known and even";
  return mlir::success();
}

void ir3::arrangeInTiles(mlir::func::FuncOp function) {
  const ShaderInfo &info = getShaderInfo(function);
  std::optional<std::array<uint32_t, 2>> tile = info.getLaunchTile();
  if (!tile)
    return;
  auto [width, height] = *tile;
  function.walk([&](SystemValueOp op) {
    if (op.getKind() != SystemValue::LocalInvocationId)
      return;
    Builder b(op);
    llvm::SmallVector<Value, 4> id =
        b.elements(b.systemValue(op.getKind(), getVectorOf(b.getI32Type(), 3)));
    Value inBand = b.iadd(
        b.umul24(b.iand(id[1], height - 1), info.workgroupSize[0]), id[0]);
    // From its low end, that number holds the lane in the quad, the quad in the
    // tile, and the tile.
    auto bits = [&](unsigned shift, uint32_t mask) {
      return b.iand(shift ? b.ushr(inBand, shift) : inBand, mask);
    };
    Value x = b.ior(bits(llvm::Log2_32(height), -width), bits(0, 1));
    Value y = b.ior(b.iand(id[1], -height), bits(1, 1));
    id[0] = width == 4 ? b.ior(x, bits(1, 2)) : x;
    id[1] = height == 4 ? b.ior(y, bits(llvm::Log2_32(width), 2)) : y;
    op.replaceAllUsesWith(
        b.vec(llvm::ArrayRef(id).take_front(getNumElements(op.getType()))));
    op.erase();
  });
}
