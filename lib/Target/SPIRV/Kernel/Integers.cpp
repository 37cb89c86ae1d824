//===- Integers.cpp - OpenCL.std's functions of integers ------------------===//

#include "Maths.h"

using namespace ir3::spirv;
using namespace OpenCLLIB;
using nir::Opcode;

static Value emitUnary(BodyBuilder &b, StdFunction function, Value x) {
  unsigned width = nir::getBitWidth(x.getType());
  switch (function) {
  case SAbs:
    return b.iabs(x);
  case UAbs:
    return x;
  case Clz:
    return b.isub(width - 1, b.ufindMsb(x));
  case Ctz:
    return b.umin(b.findLsb(x), width);
  case Popcount:
    return b.bitCount(x);
  default:
    return {};
  }
}

static Value emitBinary(BodyBuilder &b, StdFunction function, Value x,
                        Value y) {
  constexpr std::pair<StdFunction, Opcode> plain[] = {
      {SAdd_sat, Opcode::IAddSat}, {UAdd_sat, Opcode::UAddSat},
      {SSub_sat, Opcode::ISubSat}, {USub_sat, Opcode::USubSat},
      {SMax, Opcode::IMax},        {UMax, Opcode::UMax},
      {SMin, Opcode::IMin},        {UMin, Opcode::UMin},
      {SMul_hi, Opcode::IMulHigh}, {UMul_hi, Opcode::UMulHigh}};
  for (auto [known, opcode] : plain)
    if (known == function)
      return b.alu(opcode, {x, y});

  unsigned width = nir::getBitWidth(x.getType());
  // x + y = 2 (x & y) + (x ^ y) = 2 (x | y) - (x ^ y)
  auto getHalfOfOdd = [&](bool isSigned) {
    return b.alu(isSigned ? Opcode::IShr : Opcode::UShr, {b.ixor(x, y), 1});
  };
  switch (function) {
  case SAbs_diff:
    return b.alu(Opcode::ISub, {b.imax(x, y), b.imin(x, y)});
  case UAbs_diff:
    return b.alu(Opcode::ISub, {b.umax(x, y), b.umin(x, y)});
  case SHadd:
  case UHadd:
    return b.alu(Opcode::IAdd, {b.iand(x, y), getHalfOfOdd(function == SHadd)});
  case SRhadd:
  case URhadd:
    return b.alu(Opcode::ISub, {b.ior(x, y), getHalfOfOdd(function == SRhadd)});
  case Rotate:
    return b.alu(Opcode::IOr, {b.ishl(x, b.iand(y, width - 1)),
                               b.ushr(x, b.iand(b.ineg(y), width - 1))});
  case S_Upsample:
  case U_Upsample:
    return width < 64 ? b.pack(y, x) : Value();
  case SMul24:
    return width == 32 ? b.imul24(x, y) : Value();
  case UMul24:
    return width == 32 ? b.umul24(x, y) : Value();
  default:
    return {};
  }
}

/// The sum is formed at twice the width, and fits if its high half is only the
/// sign of its low one.
static Value emitSignedMadSat(BodyBuilder &b, Value x, Value y, Value z) {
  unsigned width = nir::getBitWidth(x.getType());
  Value low = b.iadd(b.imul(x, y), z);
  Value carry = b.zext(b.ult(low, z), width);
  Value high = b.iadd(b.imulHigh(x, y), carry);
  high = b.iadd(high, b.ishr(z, width - 1));
  Value limit = b.ixor(b.ishr(high, width - 1), llvm::maxIntN(width));
  return b.select(b.ieq(high, b.ishr(low, width - 1)), low, limit);
}

static Value emitTernary(BodyBuilder &b, StdFunction function, Value x, Value y,
                         Value z) {
  auto addTo = [&](StdFunction product) {
    Value value = emitBinary(b, product, x, y);
    return value ? b.iadd(value, z) : value;
  };
  switch (function) {
  case SClamp:
    return b.imin(b.imax(x, y), z);
  case UClamp:
    return b.umin(b.umax(x, y), z);
  case SMad_hi:
    return addTo(SMul_hi);
  case UMad_hi:
    return addTo(UMul_hi);
  case SMad24:
    return addTo(SMul24);
  case UMad24:
    return addTo(UMul24);
  case SMad_sat:
    return emitSignedMadSat(b, x, y, z);
  case UMad_sat: {
    Value sum = b.uaddSat(b.imul(x, y), z);
    return b.select(b.ieq(b.umulHigh(x, y), 0), sum, -1);
  }
  default:
    return {};
  }
}

Value ir3::spirv::emitIntegerFunction(BodyBuilder &b, StdFunction function,
                                      ArrayRef<Value> x) {
  switch (x.size()) {
  case 1:
    return emitUnary(b, function, x[0]);
  case 2:
    return emitBinary(b, function, x[0], x[1]);
  case 3:
    return emitTernary(b, function, x[0], x[1], x[2]);
  default:
    return {};
  }
}
