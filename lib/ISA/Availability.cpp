//===- Availability.cpp - Which instructions a GPU has --------------------===//

#include "ISA/Availability.h"

bool adreno::isAvailable(const GPU &gpu, const Instruction &instruction) {
  switch (instruction.opcode) {
  case Opcode::Getfiberid:
  case Opcode::Getlast:
  case Opcode::BrcstActive:
  case Opcode::QuadShuffleBrcst:
  case Opcode::QuadShuffleHoriz:
  case Opcode::QuadShuffleVert:
  case Opcode::QuadShuffleDiag:
    return gpu.hasGetFiberId;
  case Opcode::Dp2acc:
    return gpu.hasDp2Acc;
  case Opcode::Dp4acc:
    return gpu.hasDp4Acc;
  case Opcode::Isam:
    return gpu.hasIsamV || !instruction.fields.vector;
  case Opcode::LdibB:
  case Opcode::StibB:
    return gpu.hasSsboImmOffsets || !instruction.source(Role::Offset).value;
  default:
    return instruction.fields.type != Type::U64 || gpu.has64BitSsboAtomics;
  }
}
