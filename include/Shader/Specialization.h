//===- Specialization.h - Values for constants ------------------*- C++ -*-===//

#ifndef IR3_SHADER_SPECIALIZATION_H
#define IR3_SHADER_SPECIALIZATION_H

#include <cstdint>
#include <string>

namespace ir3 {

/// A value for the specialization constant whose SpecId is `id`.
struct Specialization {
  uint32_t id = 0;
  /// Read according to the constant's type: "7", "-3", "1.5" or "true". A
  /// hexadecimal number ("0x3f800000") gives the bits, whatever the type.
  std::string value;
  /// The `.spec` file that gave it, if any. There, a whole number other than 0
  /// is refused for a float, since such files often hold Vulkan's raw bits.
  std::string file;
};

} // namespace ir3

#endif // IR3_SHADER_SPECIALIZATION_H
