//===- Fields.h - Flags, types and modes of an instruction ----------------===//
//
// Everything in an instruction that is not an operand, as one small value with
// the same shape for every opcode. Fields.def lists the members once; the
// struct, the Field enumeration and the reflection below all come from it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_FIELDS_H
#define IR3_ISA_FIELDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace adreno {

/// U64 exists only in atomics. U8In32 is a byte held in a full register.
enum class Type : uint8_t { F16, F32, U16, U32, S16, S32, U8, U8In32, U64 };
enum class Rounding : uint8_t { Zero, Even, Up, Down };
enum class Condition : uint8_t { LT, LE, GT, GE, EQ, NE };
enum class Shuffle : uint8_t { Xor, Up, Down, RotateUp, RotateDown };
enum class AliasScope : uint8_t { Tex, RenderTarget, Memory };

/// Whether values of this type live in half registers.
constexpr bool isHalf(Type type) {
  return type == Type::F16 || type == Type::U16 || type == Type::S16 ||
         type == Type::U8;
}
constexpr bool isFloat(Type type) {
  return type == Type::F16 || type == Type::F32;
}
constexpr bool isSigned(Type type) {
  return type == Type::S16 || type == Type::S32;
}
/// The size of a value in memory.
constexpr unsigned sizeInBytes(Type type) {
  if (type == Type::U8 || type == Type::U8In32)
    return 1;
  return type == Type::U64 ? 8 : isHalf(type) ? 2 : 4;
}

enum class Field : uint8_t {
#define ADRENO_FIELD(Name, member, CppType, initial, text) Name,
#include "ISA/Fields.def"
};

/// Bit N stands for the Field whose value is N.
using FieldMask = uint64_t;
constexpr FieldMask maskOf(Field field) {
  return FieldMask(1) << unsigned(field);
}

struct Fields {
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  CppType member = initial;
#include "ISA/Fields.def"

  bool operator==(const Fields &) const = default;

  int32_t get(Field field) const;
  /// `value` must be in the range that info(field) gives.
  void set(Field field, int32_t value);
  /// The fields that differ from their defaults.
  FieldMask changed() const;
};

/// What a generic printer or parser needs to know of a field.
struct FieldInfo {
  Field field;
  llvm::StringLiteral name;
  bool isFlag;
  int32_t initial;
  /// The range of the member's C++ type, which is wider than the encoding's.
  int32_t min, max;
  /// For an enumeration, the name of each value in order. Otherwise empty.
  llvm::ArrayRef<llvm::StringLiteral> valueNames;
};

/// Every field, in the order of the enumeration.
llvm::ArrayRef<FieldInfo> allFields();
inline const FieldInfo &info(Field field) {
  return allFields()[unsigned(field)];
}
/// The field with this printed name, or null.
const FieldInfo *lookupField(llvm::StringRef name);

} // namespace adreno

#endif // IR3_ISA_FIELDS_H
