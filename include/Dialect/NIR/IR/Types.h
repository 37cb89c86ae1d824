//===- Types.h - The types of nir values ----------------------------------===//
//
// Data is a builtin scalar or a one-dimensional vector of at least two. Where a
// function speaks of elements, a scalar is its own single element.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_TYPES_H
#define IR3_DIALECT_NIR_IR_TYPES_H

#include "Dialect/NIR/IR/Enums.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

#define GET_TYPEDEF_CLASSES
#include "Dialect/NIR/IR/Types.h.inc"

namespace nir {

/// A scalar type without its context, for tables and evaluators.
enum class ScalarType : uint8_t { I1, I8, I16, I32, I64, F16, F32, F64 };

constexpr bool isFloat(ScalarType type) { return type >= ScalarType::F16; }

constexpr unsigned getBitWidth(ScalarType type) {
  constexpr unsigned widths[] = {1, 8, 16, 32, 64, 16, 32, 64};
  return widths[static_cast<unsigned>(type)];
}

/// The element type of `type`, which must be data.
ScalarType getScalarType(mlir::Type type);
mlir::Type getType(mlir::MLIRContext *context, ScalarType type);

bool isScalar(mlir::Type type);
bool isVector(mlir::Type type);
bool isData(mlir::Type type);
bool isBoolLike(mlir::Type type);
/// Integers other than i1, and vectors of them.
bool isIntLike(mlir::Type type);
bool isFloatLike(mlir::Type type);

mlir::Type getElementType(mlir::Type type);
unsigned getNumElements(mlir::Type type);
llvm::SmallVector<mlir::Type, 4> getElementTypes(mlir::Type type);

/// The width of one element of data.
unsigned getBitWidth(mlir::Type type);

/// The bytes taken in memory, where an i1 has 4 and a pointer or handle 8.
unsigned getByteSize(mlir::Type type);

/// A vector of `count` elements, or `element` itself if that is 1.
mlir::Type getVectorOf(mlir::Type element, unsigned count);

/// The type in the shape of `type` whose elements have `width` bits.
mlir::Type getIntLike(mlir::Type type, unsigned width);
mlir::Type getFloatLike(mlir::Type type, unsigned width);

/// The space of a value of pointer type.
Space getSpace(mlir::Value pointer);

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_TYPES_H
