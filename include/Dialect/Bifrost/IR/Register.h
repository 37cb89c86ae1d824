//===- Register.h - What the type of a bifrost value says -------*- C++ -*-===//

#ifndef IR3_DIALECT_BIFROST_IR_REGISTER_H
#define IR3_DIALECT_BIFROST_IR_REGISTER_H

#include "ISA/Bifrost/GPU.h"
#include "llvm/ADT/Hashing.h"

#include <optional>
#include <string>

namespace ir3::bifrost {

/// Where 32 bits are kept: in `r0` to `r63`, in a `reg` that has yet to be
/// chosen, or only in a passthrough, `t`.
struct Register {
  static constexpr uint8_t anyId = numRegisters, passthroughId = anyId + 1;
  static constexpr unsigned numIds = passthroughId + 1;

  constexpr Register() = default;
  constexpr explicit Register(unsigned number) : id(number) {}
  static constexpr Register passthrough() { return Register(passthroughId); }

  constexpr bool isAllocated() const { return id < numRegisters; }
  constexpr bool isPassthrough() const { return id == passthroughId; }
  /// Its bit in a set of registers; zero if it has no number.
  constexpr uint64_t mask() const {
    return isAllocated() ? uint64_t(1) << id : 0;
  }

  std::string getName() const;
  static std::optional<Register> lookup(llvm::StringRef name);

  bool operator==(const Register &) const = default;

  uint8_t id = anyId;
};

inline llvm::hash_code hash_value(Register reg) {
  return llvm::hash_value(reg.id);
}

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_REGISTER_H
