//===- Common.h - Names that every file of patterns uses --------*- C++ -*-===//
//
// nir and the ISA each have an Opcode and a Builder. In this library the bare
// name is the machine's.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOBIFROST_COMMON_H
#define IR3_LIB_CONVERSION_NIRTOBIFROST_COMMON_H

#include "Conversion/NIRToBifrost/Selector.h"

namespace ir3::bifrost {

using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::Block;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Value;
using mlir::ValueRange;

/// The bits in each element of a nir value.
inline unsigned getWidth(Value value) {
  return nir::getBitWidth(value.getType());
}

inline bool isUndef(Value value) { return value.getDefiningOp<UndefOp>(); }

/// What the ALU patterns take: a scalar of up to 32 bits, or two of 16.
inline bool fitsInRegister(mlir::Type type) {
  unsigned width = nir::getBitWidth(type), count = nir::getNumElements(type);
  return width <= 32 && (count == 1 || (count == 2 && width == 16));
}

/// The instruction for a nir op on two integers or two floats of `type`, whose
/// result has that type too; null if there is none.
Value combineIntegers(Selector &s, nir::Opcode opcode, mlir::Type type, Value a,
                      Value b);
Value combineFloats(Selector &s, nir::Opcode opcode, mlir::Type type, Value a,
                    Value b);

/// The flushing that the shader asks of floats of this width.
Modifiers getFloatMode(const Selector &s, unsigned width);
/// The rounding that `op` or the shader asks of a result of this width.
Round getRounding(const Selector &s, nir::AluOp op, unsigned width);

/// A nir float scalar as an f32, and an f32 as the result of `op`.
Value getAsFloat32(Selector &s, Value value);
LogicalResult defineFromFloat32(Selector &s, nir::AluOp op, Value value);

/// Where each binding of the pipeline layout lies, sorted by set and binding.
llvm::Expected<std::vector<DescriptorBinding>>
placeDescriptors(const PipelineLayout &layout);

/// The offset of an access without its base, wrapped to 32 bits.
inline Value getScaledOffset(Selector &s, nir::AccessOpInterface access) {
  return s.shift(s.get(access.getOffset()), access.getShift());
}

} // namespace ir3::bifrost

#endif // IR3_LIB_CONVERSION_NIRTOBIFROST_COMMON_H
