//===- Shape.h - The machine instructions behind an op ----------*- C++ -*-===//
//
// Most ops are one instruction. Some instructions work only as a pair in one
// tuple, and such a pair is one op, so that no pass can separate it:
//
//   Op                 Sources               ADD unit      Results
//   ATOM_C[_RETURN]    low, high, operand    ATOM_CX       staging
//   ATOM_C1[_RETURN]   low, high             ATOM_CX       staging
//   SEG_ADD            low, high             SEG_ADD       low, high
//   CUBEFACE1          x, y, z               CUBEFACE2     largest, face
//   SHADDXL.i64        a low, b low, a high, b high
//                                            SHADDXH       low, high
//   SHADDXL.u32, .s32  a low, b, a high      SHADDXH       low, high
//   LEA_ATTR_TEX       x and y, z, image     itself, after DTSEL_IMM
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_SHAPE_H
#define IR3_DIALECT_BIFROST_IR_SHAPE_H

#include "ISA/Bifrost/Opcode.h"

namespace ir3::bifrost {

struct Shape {
  /// In `addSources`: the result of the pair's FMA unit, and any value.
  static constexpr uint8_t fromFMA = maxSources, ignored = maxSources + 1;

  /// For a pair, its two instructions; else both are the op's opcode.
  Opcode fma, add;
  /// The FMA instruction reads the first sources. These are the ones that the
  /// ADD instruction reads.
  std::array<uint8_t, maxSources> addSources;
  uint8_t numSources;
  bool isPair;
  /// It is half of a pair, and so no op may have this opcode.
  bool isHalf;
  bool isMessage;
  bool readsStaging, writesStaging;
};

namespace detail {
/// Filled when the dialect is first loaded.
extern std::array<Shape, numOpcodes> shapes;
} // namespace detail

inline const Shape &shapeOf(Opcode opcode) {
  return detail::shapes[unsigned(opcode)];
}

/// Those of an op's modifiers that belong to its instruction in `unit`.
Modifiers getModifiersIn(Unit unit, Opcode opcode, const Modifiers &modifiers);

/// Whether an op with this opcode and these modifiers can be encoded.
bool isEncodable(Opcode opcode, const Modifiers &modifiers);

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_SHAPE_H
