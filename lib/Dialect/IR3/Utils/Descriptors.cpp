//===- Descriptors.cpp - The descriptors that an op names -----------------===//

#include "Dialect/IR3/Utils/Descriptors.h"

using namespace ir3;
using adreno::Opcode;
using adreno::Role;
using mlir::Value;

static bool usesSampler(InstOp inst) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  std::optional<unsigned> slot = info.slotOf(Role::Sampler);
  return slot && info.srcs[*slot].immediate &&
         !llvm::is_contained({Opcode::Isam, Opcode::Isaml, Opcode::Isamm},
                             inst.getOpcode());
}

std::optional<NamedDescriptors> ir3::getNamedDescriptors(InstOp inst) {
  std::optional<unsigned> slot = inst.getInfo().slotOf(Role::Descriptor);
  if (!slot)
    return std::nullopt;
  bool isKnown = true;
  auto read = [&](Value value) {
    std::optional<uint32_t> bits = value ? getImmediate(value) : 0;
    isKnown &= bits.has_value();
    return bits.value_or(0);
  };

  // A pair names both slots. Otherwise a1.x has the one that is absent.
  bool isPair = inst.getRun(*slot).size() == 2;
  DescriptorSlot resource = {inst.fields().base, read(inst.getSource(*slot))};
  DescriptorSlot sampler = {
      inst.fields().base,
      read(isPair ? inst.getRun(*slot)[1] : inst.getSource(Role::Sampler))};
  if (Value a1 = inst.getSource(Role::A1); a1 && inst.getInfo().category == 5) {
    InstOp mov = getDefiningInst(a1, Opcode::Mov);
    uint32_t bits = read(mov ? mov.getSource(0U) : a1);
    sampler.set = bits & 7;
    if (!isPair)
      (inst.getSource(*slot) ? sampler : resource).index = bits >> 3;
  }
  if (!isKnown)
    return std::nullopt;
  return NamedDescriptors{resource, usesSampler(inst) ? std::optional(sampler)
                                                      : std::nullopt};
}

bool ir3::areAlwaysValid(const NamedDescriptors &descriptors,
                         const adreno::ProgramInfo &info) {
  auto isWritten = [&](DescriptorSlot slot) {
    return info.isAlwaysWritten(slot.set, slot.index);
  };
  return isWritten(descriptors.resource) &&
         (!descriptors.sampler || isWritten(*descriptors.sampler));
}

bool ir3::mayUseUnwrittenDescriptor(InstOp inst,
                                    const adreno::ProgramInfo &info) {
  if (!inst.fields().bindless || inst.desc().speculatable)
    return false;
  if (std::optional<NamedDescriptors> descriptors = getNamedDescriptors(inst))
    return !areAlwaysValid(*descriptors, info);
  return !llvm::all_of(
      info.descriptors,
      std::mem_fn(&adreno::DescriptorBinding::isAlwaysWritten));
}
