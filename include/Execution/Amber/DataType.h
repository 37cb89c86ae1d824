//===- DataType.h - The elements of a script's buffers --------------------===//
//
// Scripts list the scalars of a buffer one after another and leave out the
// padding, so all that matters of a type is where each scalar lies.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_AMBER_DATATYPE_H
#define IR3_EXECUTION_AMBER_DATATYPE_H

#include "Execution/Device/Format.h"

#include <vector>

namespace ir3::exec::amber {

/// A number from a script or a buffer.
struct Number {
  double real = 0;
  /// In two's complement. Zero unless `isInteger`.
  uint64_t integer = 0;
  bool isInteger = false;
};

struct Scalar {
  enum Kind : uint8_t { Unsigned, Signed, Float };

  Kind kind = Unsigned;
  uint8_t size = 4;
  /// In bytes, from the start of the element.
  uint32_t offset = 0;

  /// As in Amber, a half is truncated, and its denormals are zero both ways.
  Number load(const uint8_t *element) const;
  void store(uint8_t *element, const Number &value) const;
  /// `value` as it is compared with a loaded one: wrapped to the width of an
  /// integer, or rounded to a float or a double.
  Number narrow(const Number &value) const;
  std::string toString(const Number &value) const;

  bool operator==(const Scalar &) const = default;
};

enum class Layout : uint8_t { Std430, Std140 };

struct DataType {
  /// A scalar, a vector, or a matrix if there are several `columns`.
  static DataType get(Scalar scalar, unsigned rows = 1, unsigned columns = 1,
                      Layout layout = Layout::Std430);
  /// A packed format is one unsigned word. The others are laid out as vectors.
  static DataType get(const Format &format);

  /// Gives this type the alignment and stride of an array's elements.
  void makeArrayElement(Layout layout);
  /// Appends a member to a structure.
  void append(const DataType &member, uint32_t offset);

  /// The `index`th scalar of an array of these, and where its element starts.
  const Scalar &getScalar(uint64_t index) const {
    return scalars[index % scalars.size()];
  }
  uint64_t getElementOffset(uint64_t index) const {
    return index / scalars.size() * getStride();
  }
  /// The bytes of the whole elements that hold `count` scalars.
  uint64_t getSizeOf(uint64_t count) const;
  uint32_t getStride() const;

  std::vector<Scalar> scalars;
  /// Without the padding that rounds it up to the alignment.
  uint32_t size = 0;
  uint32_t alignment = 1;
  /// Set if elements can be texels or vertex attributes.
  std::optional<Format> format;
};

} // namespace ir3::exec::amber

#endif // IR3_EXECUTION_AMBER_DATATYPE_H
