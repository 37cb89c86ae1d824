//===- Precision.cpp - The flags of the ops of an instruction -------------===//
//
// An instruction's own FPFastMathMode comes first, then the entry point's
// FPFastMathDefault for its types. Without either, Vulkan grants everything.
//
//===----------------------------------------------------------------------===//

#include "Importer.h"

using namespace ir3::spirv;
using nir::AluFlags;
using nir::Permission;

AluFlags ir3::spirv::getWithheld(uint64_t fastMathMode) {
  using Mask = spv::FPFastMathModeMask;
  constexpr std::pair<uint32_t, Permission> bits[] = {
      {recent::allowContract, Permission::Contract},
      {recent::allowReassoc, Permission::Reassoc},
      {uint32_t(Mask::AllowRecip), Permission::Recip},
      {recent::allowTransform, Permission::Transform},
      {uint32_t(Mask::NotNaN), Permission::NoNaN},
      {uint32_t(Mask::NotInf), Permission::NoInf},
      {uint32_t(Mask::NSZ), Permission::NoSignedZero}};
  AluFlags flags = AluFlags::None;
  for (auto [bit, permission] : bits)
    if (!(fastMathMode & (bit | uint32_t(Mask::Fast))))
      flags |= nir::withhold(permission);
  return flags == nir::withhold(Permission::Fast) ? AluFlags::Exact : flags;
}

/// What the defaults withhold from `id`, which is a type, a value or neither.
AluFlags Importer::getWithheldByDefault(Id id) const {
  if (id >= definitions.size() || !definitions[id])
    return AluFlags::None;
  mlir::Type scalar = definitions[id]->type->scalar;
  if (!scalar || !nir::isFloatLike(scalar))
    return AluFlags::None;
  // Once any type has a default, one that has none is granted nothing.
  return fastMathDefaults.lookup_or(nir::getBitWidth(scalar), AluFlags::Exact);
}

AluFlags Importer::getAluFlags(Instruction inst) const {
  Id result = inst.size() > 2 ? inst[2] : 0;
  if (binary.getDefinition(result) != inst)
    return AluFlags::None;
  const Decorations &decorations = binary.getDecorations(result);
  AluFlags flags = AluFlags::None;
  if (auto mode = decorations.get(Decoration::FPFastMathMode)) {
    flags = getWithheld(*mode);
  } else if (!fastMathDefaults.empty()) {
    flags = getWithheldByDefault(inst[1]);
    // The first operand has the other type of a comparison or a conversion.
    for (Id id : inst.from(inst.opcode() == Op::OpExtInst ? 5 : 3).take_front())
      flags |= getWithheldByDefault(id);
  }
  if (decorations.has(Decoration::NoContraction) ||
      nir::has(flags, AluFlags::Exact))
    flags = AluFlags::Exact;
  if (decorations.has(Decoration::RelaxedPrecision))
    flags |= AluFlags::Relaxed;
  return flags;
}
