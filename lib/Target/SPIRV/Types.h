//===- Types.h - SPIR-V's types, and where their parts lie ----------------===//
//
// The importer holds every value as a flat run of scalars. A type says where
// each of its parts is in that run, in memory, and among a stage's locations.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_TYPES_H
#define IR3_LIB_TARGET_SPIRV_TYPES_H

#include "Binary.h"

#include "mlir/IR/Types.h"

namespace ir3::spirv {

/// Sets of scalar types, to say what an operand or a result may be.
enum ScalarClass : uint8_t {
  Bools = 1,
  Ints = 2,
  Floats = 4,
  Numbers = Ints | Floats,
  AnyData = Bools | Numbers,
};

struct ValueType {
  enum Kind : uint8_t {
    Void,
    Scalar,
    Vector,
    Matrix,
    Array,
    Struct,
    Pointer,
    Image,
    Sampler,
    /// Two handles: the image, then the sampler.
    SampledImage,
  };

  struct Member {
    const ValueType *type;
    const Decorations *decorations;
    uint32_t firstScalar;
    /// Where it lies when the layout is ours to choose.
    uint32_t naturalOffset;
    /// Relative to the struct, unless this member or one before it has a
    /// Location.
    uint32_t location;
    bool hasAbsoluteLocation;
  };

  Kind kind = Void;
  Id id = 0;
  /// The type of every scalar; null for arrays and structs. A physical pointer
  /// is an i64.
  mlir::Type scalar;
  /// Of a scalar or a vector; 0 for other kinds.
  uint8_t scalarClass = 0;
  bool isSigned = false;
  /// What a vector, matrix or array holds, a pointer points to, an image gives,
  /// or a sampled image samples.
  const ValueType *element = nullptr;
  /// Elements or members; 0 for a run-time array.
  uint32_t length = 0;
  llvm::ArrayRef<Member> members;
  StorageClass storage = StorageClass::Function;

  uint32_t numScalars = 0;
  /// How many parts a walk of the type visits, saturated.
  uint32_t numParts = 1;
  uint32_t numLocations = 1;
  uint32_t naturalSize = 0;
  uint32_t naturalAlign = 1;
  /// The ArrayStride of an array or a pointer, or 0.
  uint32_t explicitStride = 0;
  /// Of a struct, by its decorations, up to any run-time array.
  uint32_t explicitSize = 0;
  uint32_t nesting = 0;

  bool is(ScalarClass wanted) const { return scalarClass & wanted; }
  bool isComposite() const { return kind >= Vector && kind <= Struct; }
  unsigned getBitWidth() const { return scalar.getIntOrFloatBitWidth(); }
  const ValueType &withoutArrays() const;

  /// `index` must be less than `length`.
  const ValueType &getPart(uint32_t index) const {
    return kind == Struct ? *members[index].type : *element;
  }
  uint32_t getFirstScalar(uint32_t index) const {
    return kind == Struct ? members[index].firstScalar
                          : index * element->numScalars;
  }
  void appendScalarTypes(llvm::SmallVectorImpl<mlir::Type> &types) const;
};

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_TYPES_H
