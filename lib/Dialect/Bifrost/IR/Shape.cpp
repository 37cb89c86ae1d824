//===- Shape.cpp - The machine instructions behind an op ------------------===//

#include "Internal.h"

#include <mutex>

namespace ir3::bifrost {

std::array<Shape, numOpcodes> detail::shapes;

static Shape findShape(Opcode opcode) {
  Shape shape{opcode, opcode, {0, 1, 2, 3}, infoOf(opcode).numSources};
  auto pair = [&](Opcode add, uint8_t numSources,
                  std::array<uint8_t, maxSources> addSources) {
    shape = {opcode, add, addSources, numSources, /*isPair=*/true};
  };
  switch (opcode) {
  case Opcode::ATOM_C_I32:
  case Opcode::ATOM_C_RETURN_I32:
    pair(Opcode::ATOM_CX, 3, {0, 1, 2});
    break;
  case Opcode::ATOM_C1_I32:
  case Opcode::ATOM_C1_RETURN_I32:
    pair(Opcode::ATOM_CX, 2, {0, 1, Shape::ignored});
    break;
  case Opcode::SEG_ADD:
    pair(opcode, 2, {1});
    break;
  case Opcode::CUBEFACE1:
    pair(Opcode::CUBEFACE2, 3, {Shape::fromFMA});
    break;
  case Opcode::SHADDXL_I64:
    pair(Opcode::SHADDXH_I32, 4, {2, 3});
    break;
  case Opcode::SHADDXL_S32:
  case Opcode::SHADDXL_U32:
    pair(Opcode::SHADDXH_I32, 3, {2, Shape::ignored});
    break;
  case Opcode::LEA_ATTR_TEX:
    pair(opcode, 3, {Shape::fromFMA, 1, 2});
    shape.fma = Opcode::DTSEL_IMM;
    break;
  case Opcode::ATOM_CX:
  case Opcode::CUBEFACE2:
  case Opcode::DTSEL_IMM:
  case Opcode::SHADDXH_I32:
    shape.isHalf = true;
    break;
  default:
    break;
  }
  const OpcodeInfo &add = infoOf(shape.add);
  bool isAtomic = shape.add == Opcode::ATOM_CX;
  shape.isMessage = add.message != Message::None;
  shape.readsStaging = isAtomic ? shape.numSources == 3 : add.readsStaging;
  shape.writesStaging = isAtomic ? opcode == Opcode::ATOM_C_RETURN_I32 ||
                                       opcode == Opcode::ATOM_C1_RETURN_I32
                                 : add.writesStaging;
  return shape;
}

void fillShapes() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (auto [index, shape] : llvm::enumerate(detail::shapes))
      shape = findShape(Opcode(index));
  });
}

Modifiers getModifiersIn(Unit unit, Opcode opcode, const Modifiers &modifiers) {
  const Shape &shape = shapeOf(opcode);
  Opcode own = unit == Unit::FMA ? shape.fma : shape.add;
  if (own == opcode)
    return modifiers;
  return own == Opcode::DTSEL_IMM
             ? Modifiers().setTable(DescriptorTable::Attribute1)
             : Modifiers();
}

bool isEncodable(Opcode opcode, const Modifiers &modifiers) {
  return !shapeOf(opcode).isHalf && canEncode(opcode, modifiers);
}

} // namespace ir3::bifrost
