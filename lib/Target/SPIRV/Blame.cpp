//===- Blame.cpp - The constants behind a bad declaration -----------------===//

#include "Blame.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;
using namespace ir3::spirv;

/// The ids that decide the size or the value of what `inst` declares.
static ArrayRef<Id> getIngredients(Instruction inst) {
  switch (inst.opcode()) {
  case Op::OpVariable:
    return inst.from(1).take_front(1);
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray:
  case Op::OpTypeStruct:
    return inst.from(2);
  case Op::OpTypePointer:
  case Op::OpSpecConstantComposite:
  case Op::OpExecutionModeId:
    return inst.from(3);
  case Op::OpSpecConstantOp:
    // These three end in literals.
    switch (Op(inst[3])) {
    case Op::OpCompositeExtract:
      return inst.from(4).take_front(1);
    case Op::OpCompositeInsert:
    case Op::OpVectorShuffle:
      return inst.from(4).take_front(2);
    default:
      return inst.from(4);
    }
  default:
    return {};
  }
}

std::string ir3::spirv::blameSpecialization(Binary &binary, Instruction inst) {
  SetVector<Id> reached;
  auto follow = [&](Instruction user) {
    for (Id id : getIngredients(user))
      if (id < binary.getBound())
        reached.insert(id);
  };
  follow(inst);
  std::map<uint32_t, StringRef> constants;
  // The list grows on the way.
  for (size_t next = 0; next < reached.size();) {
    Id id = reached[next++];
    if (auto specId = binary.getDecorations(id).get(Decoration::SpecId))
      constants[*specId] = binary.getDebugName(id);
    if (Instruction definition = binary.getDefinition(id))
      follow(definition);
  }
  if (constants.empty())
    return "";

  constexpr size_t maxNamed = 16;
  SmallVector<std::string> names;
  for (auto [specId, name] : constants)
    if (names.size() < maxNamed)
      names.push_back(utostr(specId) +
                      (name.empty() ? "" : " ('" + name.str() + "')"));
  return (names.size() == 1 ? "; this depends on specialization constant "
                            : "; this depends on specialization constants ") +
         join(names, ", ");
}
