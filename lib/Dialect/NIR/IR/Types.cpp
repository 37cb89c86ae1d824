//===- Types.cpp - The types of nir values --------------------------------===//
//
// Pointers and handles, and questions about builtin scalars and vectors.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Types.h"

#include "Dialect/NIR/IR/Dialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace nir;

#define GET_TYPEDEF_CLASSES
#include "Dialect/NIR/IR/Types.cpp.inc"

void NirDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "Dialect/NIR/IR/Types.cpp.inc"
      >();
}

static std::optional<ScalarType> classify(Type type) {
  if (isa<Float32Type>(type))
    return ScalarType::F32;
  if (auto integer = dyn_cast<IntegerType>(type)) {
    if (!integer.isSignless())
      return std::nullopt;
    switch (integer.getWidth()) {
    case 1:
      return ScalarType::I1;
    case 8:
      return ScalarType::I8;
    case 16:
      return ScalarType::I16;
    case 32:
      return ScalarType::I32;
    case 64:
      return ScalarType::I64;
    default:
      return std::nullopt;
    }
  }
  if (isa<Float16Type>(type))
    return ScalarType::F16;
  if (isa<Float64Type>(type))
    return ScalarType::F64;
  return std::nullopt;
}

ScalarType nir::getScalarType(Type type) {
  std::optional<ScalarType> scalar = classify(getElementType(type));
  assert(scalar && "not a scalar or a vector");
  return *scalar;
}

Type nir::getType(MLIRContext *context, ScalarType type) {
  switch (type) {
  case ScalarType::F16:
    return Float16Type::get(context);
  case ScalarType::F32:
    return Float32Type::get(context);
  case ScalarType::F64:
    return Float64Type::get(context);
  default:
    return IntegerType::get(context, getBitWidth(type));
  }
}

bool nir::isScalar(Type type) { return classify(type).has_value(); }

bool nir::isVector(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getRank() == 1 && !vector.isScalable() &&
         vector.getShape()[0] >= 2 && isScalar(vector.getElementType());
}

bool nir::isData(Type type) { return isScalar(type) || isVector(type); }

bool nir::isBoolLike(Type type) {
  return isData(type) && getScalarType(type) == ScalarType::I1;
}

bool nir::isIntLike(Type type) {
  if (!isData(type))
    return false;
  ScalarType scalar = getScalarType(type);
  return scalar != ScalarType::I1 && !isFloat(scalar);
}

bool nir::isFloatLike(Type type) {
  return isData(type) && isFloat(getScalarType(type));
}

Type nir::getElementType(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getElementType() : type;
}

unsigned nir::getNumElements(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && !vector.getShape().empty() ? vector.getShape()[0] : 1;
}

SmallVector<Type, 4> nir::getElementTypes(Type type) {
  return SmallVector<Type, 4>(getNumElements(type), getElementType(type));
}

unsigned nir::getBitWidth(Type type) {
  return getBitWidth(getScalarType(type));
}

unsigned nir::getByteSize(Type type) {
  if (isa<PointerType, HandleType>(type))
    return 8;
  unsigned width = getBitWidth(type);
  return getNumElements(type) * (width == 1 ? 4 : width / 8);
}

Type nir::getVectorOf(Type element, unsigned count) {
  return count == 1 ? element : VectorType::get({count}, element);
}

Type nir::getIntLike(Type type, unsigned width) {
  return getVectorOf(IntegerType::get(type.getContext(), width),
                     getNumElements(type));
}

Type nir::getFloatLike(Type type, unsigned width) {
  assert((width == 16 || width == 32 || width == 64) && "no such float");
  ScalarType element = width == 16   ? ScalarType::F16
                       : width == 32 ? ScalarType::F32
                                     : ScalarType::F64;
  return getVectorOf(getType(type.getContext(), element), getNumElements(type));
}

Space nir::getSpace(Value pointer) {
  return cast<PointerType>(pointer.getType()).getSpace();
}
