//===- Opcode.cpp - What is known of each opcode --------------------------===//

#include "ISA/Opcode.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"

using namespace adreno;

namespace adreno {
#include "ISA/OpcodeInfos.inc"
} // namespace adreno

llvm::ArrayRef<tables::FloatImmediate> tables::floatImmediates() {
  return floatTable;
}

bool adreno::fitsImmediate(Opcode opcode, unsigned slot, uint32_t bits,
                           bool half) {
  const OpcodeInfo &opcodeInfo = info(opcode);
  if (slot >= opcodeInfo.numSrcs || !opcodeInfo.srcs[slot].immediate)
    return false;

  if (tables::hasTableImmediate(opcodeInfo))
    return llvm::any_of(floatTable, [&](const tables::FloatImmediate &entry) {
      return half ? entry.half == (bits & 0x7fff)
                  : entry.full == (bits & 0x7fffffff);
    });

  const SourceInfo &source = opcodeInfo.srcs[slot];
  int32_t value = half ? int16_t(bits) : int32_t(bits);
  return value >= source.minImmediate && value <= source.maxImmediate;
}
