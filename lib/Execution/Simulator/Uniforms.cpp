//===- Uniforms.cpp - cat6: uniform buffers and the const file ------------===//

#include "Descriptors.h"
#include "Semantics.h"
#include "llvm/Support/Endian.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

/// Mesa 24.3 did not know that a const written by stc or ldc.k can be stale.
static Const::Wait waitIfStrict(Wave &wave, Const::Wait wait) {
  return wave.followsMesaRules() ? Const::Ready : wait;
}

static uint32_t readConstDestination(Wave &wave,
                                     const Instruction &instruction) {
  return instruction.source(Role::ConstOffset).value +
         uint16_t(wave.readUniform(instruction.source(Role::A1), "a1.x"));
}

static void executeLoadUniform(Wave &wave, const Instruction &instruction) {
  Value address = wave.read(instruction.source(Role::Address));
  if (instruction.dsts[0].isDiscard()) {
    wave.read(instruction.source(Role::Descriptor));
    return;
  }
  unsigned first = instruction.source(Role::Offset).value;
  if (first + instruction.fields.count > 4)
    return wave.fail("loads across the end of a vec4");
  LaneSlots slots = getSlots(wave, instruction, Accepts::UniformBuffer);
  for (unsigned index = 0; index < instruction.fields.count; ++index) {
    Value value;
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      value[lane] = loadUniform(slots[lane]->buffer,
                                4 * uint64_t(address[lane]) + first + index);
    });
    value.inherit(address, wave.getLanes());
    wave.write(instruction.dsts[0], index, value);
  }
}

static void executeCopyUniforms(Wave &wave, const Instruction &instruction) {
  uint64_t vec4 = wave.readUniform(instruction.source(Role::Address), "index");
  uint32_t destination = readConstDestination(wave, instruction);
  const Slot &slot = *getSlots(
      wave, instruction, Accepts::UniformBuffer)[firstLane(wave.getLanes())];
  unsigned unit = wave.getGPU().constUploadUnit;
  if (destination % (4 * unit) || instruction.fields.count % unit)
    return wave.fail("the consts must start and end on a multiple of " +
                     llvm::Twine(unit) + " vec4s");
  for (unsigned index = 0; index < 4u * instruction.fields.count; ++index)
    wave.writeConst(destination + index,
                    loadUniform(slot.buffer, 4 * vec4 + index), true,
                    waitIfStrict(wave, Const::NeedsSY));
}

static void executeCopyGlobal(Wave &wave, const Instruction &instruction) {
  Operand base = instruction.source(Role::Address);
  uint64_t address = llvm::Make_64(wave.readUniform(base, "address", 1),
                                   wave.readUniform(base, "address", 0)) +
                     instruction.source(Role::Offset).value;
  uint32_t destination = readConstDestination(wave, instruction);
  Memory *memory = wave.getState().resources.memory;
  for (unsigned index = 0; index < 4u * instruction.fields.count; ++index) {
    // Whole vec4s are copied, so the last may overhang a buffer.
    const uint8_t *data = memory ? memory->at(address + 4 * index, 4) : nullptr;
    if (!data && index % 4 == 0)
      return wave.fail(llvm::formatv("reads at {0:x}, which is in no buffer",
                                     address + 4 * index));
    wave.writeConst(destination + index,
                    data ? llvm::support::endian::read32le(data) : 0, data,
                    waitIfStrict(wave, Const::NeedsSY));
  }
}

static void executeStoreConsts(Wave &wave, const Instruction &instruction) {
  if (isHalf(instruction.fields.type))
    return wave.fail("consts are stored as 32 bits only");
  uint32_t destination = readConstDestination(wave, instruction);
  unsigned lane = firstLane(wave.getLanes());
  for (unsigned index = 0; index < instruction.fields.count; ++index) {
    Value value = wave.read(instruction.source(Role::Data), index);
    wave.writeConst(destination + index, value[lane],
                    !hasLane(value.undefined, lane),
                    waitIfStrict(wave, Const::NeedsSS));
  }
}

static void executeCopyPushConstants(Wave &wave,
                                     const Instruction &instruction) {
  const PushConstantRange &range = wave.getInfo().consts.pushConstants;
  if (range.mode != PushConstantMode::Preamble)
    return wave.fail("the driver was not asked for push constants to copy");
  uint32_t destination = readConstDestination(wave, instruction);
  uint32_t source = instruction.source(Role::Offset).value;
  for (unsigned index = 0; index < instruction.fields.count; ++index)
    wave.writeConst(destination + index,
                    wave.getState().getPushConstant(source + index), true,
                    Const::NeedsSS);
}

Semantics sim::findConstSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::Ldc:
    return executeLoadUniform;
  case Opcode::LdcK:
    return executeCopyUniforms;
  case Opcode::LdgK:
    return executeCopyGlobal;
  case Opcode::Stc:
    return executeStoreConsts;
  case Opcode::Stsc:
    return executeCopyPushConstants;
  default:
    return nullptr;
  }
}
