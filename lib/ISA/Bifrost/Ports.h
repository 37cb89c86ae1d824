//===- Ports.h - The register block of a tuple ----------------------------===//
//
// Ports 0 and 1 read, port 3 writes, and port 2 does either. A block has the
// reads of its own tuple and the writes of the one before; the first block has
// those of the last tuple.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_ISA_BIFROST_PORTS_H
#define IR3_LIB_ISA_BIFROST_PORTS_H

#include "ISA/Bifrost/Instruction.h"
#include "llvm/Support/Error.h"

namespace ir3::bifrost {

struct Ports {
  /// Port 1 reads only if port 0 does, and never a lower register.
  std::array<std::optional<uint8_t>, 3> reads = {};
  /// By Unit.
  std::array<Destination, 2> writes = {};
  /// Which FAU value the tuple has.
  uint8_t fau = 0;
};

/// `fau` from here on is a pair of uniforms.
inline constexpr unsigned firstUniformCode = 0x80;
/// The high four bits of `fau` for each constant. The low four are its own.
inline constexpr uint8_t constantCodes[] = {4, 5, 6, 7, 2, 3};

/// Chooses ports for the reads of `tuple` and the writes of `previous`.
llvm::Expected<Ports> assignPorts(const Tuple &tuple, const Tuple &previous,
                                  bool first);

llvm::Expected<uint64_t> packPorts(const Ports &ports, bool first);
llvm::Expected<Ports> unpackPorts(uint64_t bits, bool first);

} // namespace ir3::bifrost

#endif // IR3_LIB_ISA_BIFROST_PORTS_H
