//===- Register.h - What the type of an ir3 value says ----------*- C++ -*-===//
//
// A register file, a size and, once allocated, a number.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_REGISTER_H
#define IR3_DIALECT_IR3_IR_REGISTER_H

#include "ISA/Instruction.h"
#include "llvm/ADT/Hashing.h"

#include <optional>
#include <string>

namespace ir3 {

enum class RegFile : uint8_t { General, Shared, Predicate, Address };

struct Register {
  static constexpr uint8_t noId = 255;

  RegFile file = RegFile::General;
  bool half = false;
  /// As in adreno::reg.
  uint8_t id = noId;

  bool operator==(const Register &) const = default;

  static constexpr Register general(bool half = false) {
    return {RegFile::General, half};
  }
  static constexpr Register shared(bool half = false) {
    return {RegFile::Shared, half};
  }
  static constexpr Register predicate() { return {RegFile::Predicate}; }
  static constexpr Register a0() {
    return {RegFile::Address, true, adreno::reg::a0};
  }
  static constexpr Register a1() {
    return {RegFile::Address, true, adreno::reg::a1};
  }
  constexpr Register withId(unsigned number) const {
    return {file, half, uint8_t(number)};
  }

  constexpr bool isGeneral() const { return file == RegFile::General; }
  constexpr bool isShared() const { return file == RegFile::Shared; }
  constexpr bool isPredicate() const { return file == RegFile::Predicate; }
  constexpr bool isAddress() const { return file == RegFile::Address; }
  constexpr bool isAllocated() const { return id != noId; }

  /// All files, as one row of 16-bit units in which registers overlap as they
  /// do in the hardware. A predicate or an address register takes one unit.
  static constexpr unsigned numUnits = 2 * 256;
  constexpr unsigned width() const { return half || isPredicate() ? 1 : 2; }
  constexpr unsigned firstUnit() const {
    if (half && isGeneral())
      return id;
    if (half && isShared())
      return adreno::reg::firstShared + id;
    return 2 * id;
  }

  /// A number below `numKeys` that no other register has.
  static constexpr unsigned numKeys = 2 * (256 + 4);
  constexpr unsigned key() const {
    return 2 * (isAllocated() ? id : 256 + unsigned(file)) + half;
  }

  /// Such as "half" or "r2.y".
  std::string getName() const;
  static std::optional<Register> lookup(llvm::StringRef name);
};

inline llvm::hash_code hash_value(Register reg) {
  return llvm::hash_value(reg.key());
}

} // namespace ir3

#endif // IR3_DIALECT_IR3_IR_REGISTER_H
