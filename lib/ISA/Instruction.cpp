//===- Instruction.cpp - The registers that an instruction touches --------===//

#include "ISA/Instruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace adreno;

static unsigned numCoordinates(const Fields &fields) {
  return fields.is3D ? 3 : 2;
}

static unsigned textureAddressLength(const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  Opcode opcode = instruction.opcode;
  if (opcode == Opcode::Getsize || opcode == Opcode::Getpos || fields.vector)
    return 1;

  unsigned length = numCoordinates(fields) + fields.shadow + fields.array +
                    fields.projected + (opcode == Opcode::Isamm);
  bool hasGradients = opcode == Opcode::Samgq ||
                      (opcode >= Opcode::Samgp0 && opcode <= Opcode::Samgp3);
  if (hasGradients)
    return std::max(length, 4U) + 2 * numCoordinates(fields);
  return length;
}

static unsigned textureParametersLength(const Instruction &instruction) {
  bool hasLevel = llvm::is_contained(
      {Opcode::Isaml, Opcode::Samb, Opcode::Saml, Opcode::Conv, Opcode::Convm},
      instruction.opcode);
  const Fields &fields = instruction.fields;
  return (fields.hasOffsets ? numCoordinates(fields) : 0) + hasLevel;
}

static unsigned registersPerValue(const Fields &fields) {
  return fields.type == Type::U64 ? 2 : 1;
}

bool adreno::usesStorageSlot(const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  return info.category == 6 && info.maxGeneration < 6;
}

unsigned adreno::sourceLength(const Instruction &instruction, unsigned slot) {
  const OpcodeInfo &info = instruction.info();
  const Fields &fields = instruction.fields;
  if (!info.srcs[slot].run)
    return 1;

  switch (info.srcs[slot].role) {
  case Role::Value:
    if (info.category == 5)
      return llvm::bit_width(fields.writeMask);
    return instruction.opcode == Opcode::Sct ? 4 : 2;
  case Role::Address:
    if (info.category == 5)
      return textureAddressLength(instruction);
    if (info.slotOf(Role::Descriptor) && !usesStorageSlot(instruction))
      return fields.dimensions;
    return fields.address32 ? 1 : 2;
  case Role::Index:
    return fields.dimensions == bufferDimensions ? 1 : fields.dimensions;
  case Role::Parameters:
    return textureParametersLength(instruction);
  case Role::Data:
    if (info.atomic == AtomicOp::None)
      return fields.count;
    return (1 + (info.atomic == AtomicOp::Cmpxchg) + info.dstTiedToData) *
           registersPerValue(fields);
  case Role::Descriptor:
    return 2;
  default:
    return 1;
  }
}

unsigned adreno::destinationLength(const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  const Fields &fields = instruction.fields;
  if (info.numDsts == 0)
    return 0;
  if (info.atomic != AtomicOp::None)
    return registersPerValue(fields);
  if (!info.dstIsRun)
    return 1;

  switch (instruction.opcode) {
  case Opcode::Gat:
    return 4;
  case Opcode::Movmsk:
    return fields.repeat + 1;
  case Opcode::Resinfo:
  case Opcode::ResinfoB:
    return 3;
  default:
    return info.category == 5 ? llvm::bit_width(fields.writeMask)
                              : fields.count;
  }
}

static uint32_t lowBits(unsigned count) {
  return llvm::maskTrailingOnes<uint32_t>(std::min(count, 32U));
}

uint32_t adreno::sourceMask(const Instruction &instruction, unsigned slot) {
  const Operand &source = instruction.srcs[slot];
  if (source.isNone() || source.isImmediate())
    return 0;
  return lowBits(sourceLength(instruction, slot) +
                 (source.advance ? instruction.fields.repeat : 0));
}

uint32_t adreno::destinationMask(const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  if (info.numDsts == 0)
    return 0;
  if (info.category == 5)
    return instruction.fields.writeMask;
  if (instruction.opcode == Opcode::Movmsk)
    return lowBits(destinationLength(instruction));
  return lowBits(destinationLength(instruction) + instruction.fields.repeat);
}

unsigned adreno::issueSlots(const Instruction &instruction) {
  switch (instruction.opcode) {
  case Opcode::Swz:
    return 2;
  case Opcode::Gat:
  case Opcode::Sct:
    return 4;
  default:
    return 1 + instruction.fields.repeat + instruction.fields.nops;
  }
}

bool adreno::isScalarAlu(const Instruction &instruction) {
  return instruction.info().timing == Timing::Alu &&
         instruction.opcode != Opcode::Movmsk &&
         instruction.dsts[0].isShared() &&
         llvm::none_of(instruction.sources(), [](const Operand &source) {
           return source.isGeneral() ||
                  source.kind == OperandKind::RelativeRegister;
         });
}

bool adreno::isSSProducer(const Instruction &instruction) {
  return instruction.info().timing == Timing::SSProducer ||
         instruction.dsts[0].isShared();
}
