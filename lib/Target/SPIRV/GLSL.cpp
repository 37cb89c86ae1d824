//===- GLSL.cpp - The GLSL.std.450 instructions ---------------------------===//
//
// What nir has no op for is expanded, to within the precision that Vulkan asks
// for. The trigonometric and hyperbolic functions are in Elementary.cpp.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Approximation.h"
#include "Elementary.h"
#include "Importer.h"

#include "llvm/Support/MathExtras.h"

#include <spirv/unified1/GLSL.std.450.h>

using namespace ir3::spirv;
using llvm::numbers::pi;
using nir::AluFlags;
using nir::Opcode;
using nir::Permission;

static std::optional<Opcode> getUnaryOpcode(GLSLstd450 function) {
  switch (function) {
  case GLSLstd450Round:
  case GLSLstd450RoundEven:
    return Opcode::FRoundEven;
  case GLSLstd450Trunc:
    return Opcode::FTrunc;
  case GLSLstd450FAbs:
    return Opcode::FAbs;
  case GLSLstd450FSign:
    return Opcode::FSign;
  case GLSLstd450Floor:
    return Opcode::FFloor;
  case GLSLstd450Ceil:
    return Opcode::FCeil;
  case GLSLstd450Fract:
    return Opcode::FFract;
  case GLSLstd450Cos:
    return Opcode::FCos;
  case GLSLstd450Exp2:
    return Opcode::FExp2;
  case GLSLstd450Log2:
    return Opcode::FLog2;
  case GLSLstd450Sqrt:
    return Opcode::FSqrt;
  case GLSLstd450InverseSqrt:
    return Opcode::FRsq;
  case GLSLstd450SAbs:
    return Opcode::IAbs;
  case GLSLstd450FindILsb:
    return Opcode::FindLsb;
  case GLSLstd450FindSMsb:
    return Opcode::IFindMsb;
  case GLSLstd450FindUMsb:
    return Opcode::UFindMsb;
  default:
    return std::nullopt;
  }
}

/// Null if `function` is not an elementwise function of one operand.
static Value emitUnary(BodyBuilder &b, GLSLstd450 function, Value x) {
  if (std::optional<Opcode> opcode = getUnaryOpcode(function))
    return b.alu(*opcode, x.getType(), x);
  switch (function) {
  case GLSLstd450SSign:
    return b.imax(b.imin(x, 1), -1);
  case GLSLstd450Radians:
    return b.fmul(x, pi / 180);
  case GLSLstd450Degrees:
    return b.fmul(x, 180 / pi);
  case GLSLstd450Sin:
    return emitSin(b, x);
  case GLSLstd450Tan:
    return emitTan(b, x);
  case GLSLstd450Asin:
    return emitAsin(b, x);
  case GLSLstd450Acos:
    return emitAcos(b, x);
  case GLSLstd450Atan:
    return emitAtan(b, x);
  case GLSLstd450Sinh:
    return emitSinh(b, x);
  case GLSLstd450Cosh:
    return emitCosh(b, x);
  case GLSLstd450Tanh:
    return emitTanh(b, x);
  case GLSLstd450Asinh:
    return emitAsinh(b, x);
  case GLSLstd450Acosh:
    return emitAcosh(b, x);
  case GLSLstd450Atanh:
    return emitAtanh(b, x);
  case GLSLstd450Exp:
    return b.fexp2(b.fmul(x, llvm::numbers::log2e));
  case GLSLstd450Log:
    return b.fmul(b.flog2(x), llvm::numbers::ln2);
  default:
    return {};
  }
}

static Value emitBinary(BodyBuilder &b, GLSLstd450 function, Value x, Value y) {
  switch (function) {
  case GLSLstd450Atan2:
    return emitAtan2(b, x, y);
  case GLSLstd450Pow:
    return b.fpow(x, y);
  case GLSLstd450FMin:
  case GLSLstd450NMin:
    return b.fmin(x, y);
  case GLSLstd450FMax:
  case GLSLstd450NMax:
    return b.fmax(x, y);
  case GLSLstd450UMin:
    return b.umin(x, y);
  case GLSLstd450UMax:
    return b.umax(x, y);
  case GLSLstd450SMin:
    return b.imin(x, y);
  case GLSLstd450SMax:
    return b.imax(x, y);
  case GLSLstd450Step:
    return b.u2f(b.inot(b.flt(y, x)), nir::getBitWidth(x.getType()));
  default:
    return {};
  }
}

static Value emitTernary(BodyBuilder &b, GLSLstd450 function, Value x, Value y,
                         Value z) {
  switch (function) {
  case GLSLstd450FClamp:
  case GLSLstd450NClamp:
    return b.fmin(b.fmax(x, y), z);
  case GLSLstd450UClamp:
    return b.umin(b.umax(x, y), z);
  case GLSLstd450SClamp:
    return b.imin(b.imax(x, y), z);
  case GLSLstd450Fma:
    return b.ffma(x, y, z);
  case GLSLstd450FMix:
    if (!b.permits(Permission::Reassoc | Permission::NoSpecials))
      return b.alu(Opcode::FAdd, {b.fmul(x, b.fsub(1.0, z)), b.fmul(y, z)});
    return b.fadd(x, b.fmul(b.fsub(y, x), z));
  case GLSLstd450SmoothStep: {
    Value t = b.fsat(b.alu(Opcode::FDiv, {b.fsub(z, x), b.fsub(y, x)}));
    return b.alu(Opcode::FMul, {b.fmul(t, t), b.fadd(b.fmul(t, -2.0), 3.0)});
  }
  default:
    return {};
  }
}

namespace {
struct Extended {
  Importer &in;
  BodyBuilder &b;
  Instruction inst;
  GLSLstd450 function;

  Id operand(unsigned index) { return inst[5 + index]; }
  void dispatch();
  void elementwise();
  void geometric();
  void length();
  void normalize();
  void refract(const ValueType &type, Scalars incident, Scalars normal);
  void split();
  void ldexp();
  void packNormalized(unsigned count, bool isSigned);
  void unpackNormalized(unsigned count, bool isSigned);
  void interpolate(nir::Sampling sampling, Value at);
};
} // namespace

void Extended::elementwise() {
  bool takesInts = llvm::is_contained(
      {GLSLstd450SAbs, GLSLstd450SSign, GLSLstd450UMin, GLSLstd450SMin,
       GLSLstd450UMax, GLSLstd450SMax, GLSLstd450UClamp, GLSLstd450SClamp,
       GLSLstd450FindILsb, GLSLstd450FindSMsb, GLSLstd450FindUMsb},
      function);
  const ValueType &type = in.getResultType(inst, takesInts ? Ints : Floats);
  // These are defined by what they make of NaN.
  if (function >= GLSLstd450NMin)
    b.flags |= AluFlags::KeepNan;

  SmallVector<Scalars, 3> x;
  bool isAngle = llvm::is_contained(
      {GLSLstd450Asin, GLSLstd450Acos, GLSLstd450Atan, GLSLstd450Atan2},
      function);
  bool findsBit = takesInts && function >= GLSLstd450FindILsb;
  for (Id id : inst.from(5).take_front(3))
    x.push_back(findsBit ? in.get(id, Ints, type.numScalars)
                         : in.get(id, type));
  in.defineEach(inst, type, [&](unsigned i) {
    Value result;
    if (x.size() == 1)
      result = emitUnary(b, function, x[0][i]);
    else if (x.size() == 2)
      result = emitBinary(b, function, x[0][i], x[1][i]);
    else if (x.size() == 3)
      result = emitTernary(b, function, x[0][i], x[1][i], x[2][i]);
    if (!result)
      in.binary.fail("GLSL.std.450 has no instruction " + Twine(inst[4]) +
                     " of " + Twine(inst.from(5).size()) + " operands");
    if (result && isAngle && in.options.debugInfo)
      if (auto last = result.getDefiningOp<nir::AluOp>())
        nir::markApproximateAngle(last);
    return result && findsBit ? b.sext(result, type.getBitWidth()) : result;
  });
}

/// Length and Distance. A half cannot hold the square of 256, or that of 1/200.
void Extended::length() {
  Scalars x = in.get(operand(0), Floats);
  mlir::Type type = x[0].getType();
  FullPrecision full(b, type);
  for (Value &element : x)
    element = full.widen(element);
  if (function == GLSLstd450Distance)
    for (auto [from, to] :
         llvm::zip_equal(x, in.get(operand(1), type, x.size())))
      from = b.fsub(from, full.widen(to));
  in.define(inst, full.restore(x.size() == 1 ? b.fabs(x[0])
                                             : b.fsqrt(emitDot(b, x, x))));
}

void Extended::normalize() {
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars x = in.get(operand(0), type);
  if (x.size() == 1 && b.permits(Permission::Finite))
    return in.define(inst, b.fsign(x[0]));
  FullPrecision full(b, type.scalar);
  for (Value &element : x)
    element = full.widen(element);
  Value scale = b.frsq(emitDot(b, x, x));
  in.defineEach(inst, type,
                [&](unsigned i) { return full.restore(b.fmul(x[i], scale)); });
}

void Extended::refract(const ValueType &type, Scalars incident,
                       Scalars normal) {
  Value eta = b.f2f(in.get(operand(2), Floats, 1)[0], type.getBitWidth());
  Value cosine = emitDot(b, normal, incident);
  Value sineSquared = b.fsub(1.0, b.fmul(cosine, cosine));
  Value k = b.fsub(1.0, b.fmul(b.fmul(eta, eta), sineSquared));
  Value scale = b.alu(Opcode::FAdd, {b.fmul(eta, cosine), b.fsqrt(k)});
  Value isReflected = b.flt(k, 0.0);
  in.defineEach(inst, type, [&](unsigned i) {
    Value along = b.fmul(eta, incident[i]);
    return b.select(isReflected, 0.0, b.fsub(along, b.fmul(scale, normal[i])));
  });
}

void Extended::geometric() {
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars x = in.get(operand(0), type);
  Scalars y = in.get(operand(1), type);
  if (function == GLSLstd450Cross) {
    in.defineEach(inst, type, [&](unsigned i) {
      unsigned j = (i + 1) % x.size(), k = (i + 2) % x.size();
      Value forward = b.fmul(x[j], y[k]);
      return b.fsub(forward, b.fmul(x[k], y[j]));
    });
  } else if (function == GLSLstd450FaceForward) {
    Value faces = b.flt(emitDot(b, in.get(operand(2), type), y), 0.0);
    in.defineEach(inst, type, [&](unsigned i) {
      Value same = b.permits(Permission::Unflushed) ? x[i] : b.fmul(x[i], 1.0);
      return b.select(faces, same, b.fneg(x[i]));
    });
  } else if (function == GLSLstd450Reflect) {
    Value scale = b.fmul(emitDot(b, y, x), -2.0);
    in.defineEach(inst, type, [&](unsigned i) {
      return b.fadd(x[i], b.fmul(scale, y[i]));
    });
  } else {
    refract(type, x, y);
  }
}

/// Modf and Frexp, whose second result goes to a pointer or joins the first.
void Extended::split() {
  Scalars first, second;
  for (Value x : in.get(operand(0), Floats)) {
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct) {
      // Comparing keeps the fraction of an infinity from being NaN.
      Value whole = second.emplace_back(b.ftrunc(x));
      Value fraction = b.fabs(b.fsub(x, whole));
      first.push_back(b.copySign(b.select(b.feq(x, whole), 0.0, fraction), x));
    } else {
      first.push_back(b.frexpSig(x));
      second.push_back(b.frexpExp(x));
    }
  }

  auto resize = [&](const ValueType &type) {
    for (Value &value : second)
      if (type.is(Ints) && nir::isIntLike(value.getType()))
        value = b.sext(value, type.getBitWidth());
  };
  if (function == GLSLstd450Modf || function == GLSLstd450Frexp) {
    Pointer pointer = in.getPointer(operand(1));
    resize(*pointer.type);
    store(in, pointer, in.keep(second));
  } else {
    if (const ValueType &type = in.getType(inst[1]); !type.members.empty())
      resize(*type.members.back().type);
    first.append(second);
  }
  in.define(inst, first);
}

void Extended::ldexp() {
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars x = in.get(operand(0), type);
  Scalars exponents = in.get(operand(1), Ints, type.numScalars);
  in.defineEach(inst, type, [&](unsigned i) {
    Value exponent = exponents[i];
    if (exponent.getType().isInteger(64))
      exponent = b.imax(b.imin(exponent, INT32_MAX), INT32_MIN);
    return b.ldexp(x[i], b.sext(exponent, 32));
  });
}

void Extended::packNormalized(unsigned count, bool isSigned) {
  b.flags &= ~AluFlags::Relaxed;
  unsigned width = 32 / count;
  double scale = (1 << (width - isSigned)) - 1;
  Value packed;
  for (auto [index, x] : llvm::enumerate(in.get(operand(0), in.f32, count))) {
    Value clamped = isSigned ? b.fmin(b.fmax(x, -1.0), 1.0) : b.fsat(x);
    Value field = b.f2i(b.froundEven(b.fmul(clamped, scale)), 32);
    if (isSigned && index + 1 < count)
      field = b.iand(field, (1 << width) - 1);
    packed = packed ? b.ior(packed, b.ishl(field, index * width)) : field;
  }
  in.define(inst, packed);
}

void Extended::unpackNormalized(unsigned count, bool isSigned) {
  b.flags &= ~AluFlags::Relaxed;
  unsigned width = 32 / count;
  double scale = (1 << (width - isSigned)) - 1;
  Value packed = in.getScalar(operand(0), in.i32);
  Scalars result;
  for (unsigned offset = 0; offset < 32; offset += width) {
    Value field = isSigned ? b.i2f(b.ibfe(packed, offset, width), 32)
                           : b.u2f(b.ubfe(packed, offset, width), 32);
    Value x = b.fmul(field, 1 / scale);
    result.push_back(isSigned ? b.fmax(x, -1.0) : x);
  }
  in.define(inst, result);
}

void Extended::interpolate(nir::Sampling sampling, Value at) {
  Pointer pointer = in.getPointer(operand(0));
  if (!in.check(pointer.root == Pointer::InInterface &&
                    in.info.stage == nir::Stage::Fragment &&
                    pointer.type->is(Floats),
                "only a float input of a fragment shader can be interpolated"))
    return;
  pointer.traits.sampling = sampling;
  in.define(inst, loadInterface(in, pointer, at));
}

void Extended::dispatch() {
  switch (function) {
  case GLSLstd450Determinant:
    return importDeterminant(in, inst, operand(0));
  case GLSLstd450MatrixInverse:
    return importInverse(in, inst, operand(0));
  case GLSLstd450Length:
  case GLSLstd450Distance:
    return length();
  case GLSLstd450Normalize:
    return normalize();
  case GLSLstd450Cross:
  case GLSLstd450FaceForward:
  case GLSLstd450Reflect:
  case GLSLstd450Refract:
    return geometric();
  case GLSLstd450Modf:
  case GLSLstd450ModfStruct:
  case GLSLstd450Frexp:
  case GLSLstd450FrexpStruct:
    return split();
  case GLSLstd450Ldexp:
    return ldexp();

  case GLSLstd450PackSnorm4x8:
  case GLSLstd450PackUnorm4x8:
    return packNormalized(4, function == GLSLstd450PackSnorm4x8);
  case GLSLstd450PackSnorm2x16:
  case GLSLstd450PackUnorm2x16:
    return packNormalized(2, function == GLSLstd450PackSnorm2x16);
  case GLSLstd450UnpackSnorm4x8:
  case GLSLstd450UnpackUnorm4x8:
    return unpackNormalized(4, function == GLSLstd450UnpackSnorm4x8);
  case GLSLstd450UnpackSnorm2x16:
  case GLSLstd450UnpackUnorm2x16:
    return unpackNormalized(2, function == GLSLstd450UnpackSnorm2x16);
  case GLSLstd450PackHalf2x16: {
    b.flags &= ~AluFlags::Relaxed;
    Scalars halves = in.get(operand(0), in.f32, 2);
    for (Value &half : halves)
      half = b.asInt(b.f2f(half, 16));
    return in.define(inst, b.pack(halves[0], halves[1]));
  }
  case GLSLstd450UnpackHalf2x16: {
    b.flags &= ~AluFlags::Relaxed;
    Value packed = in.getScalar(operand(0), in.i32);
    return in.define(inst, {b.f2f(b.asFloat(b.unpackLow(packed)), 32),
                            b.f2f(b.asFloat(b.unpackHigh(packed)), 32)});
  }
  case GLSLstd450PackDouble2x32: {
    Scalars words = in.get(operand(0), in.i32, 2);
    return in.define(inst, b.asFloat(b.pack(words[0], words[1])));
  }
  case GLSLstd450UnpackDouble2x32: {
    Value bits = b.asInt(in.getScalar(operand(0), b.getF64Type()));
    return in.define(inst, {b.unpackLow(bits), b.unpackHigh(bits)});
  }

  case GLSLstd450InterpolateAtCentroid:
    return interpolate(nir::Sampling::Centroid, {});
  case GLSLstd450InterpolateAtSample:
    return interpolate(nir::Sampling::AtSample, in.getIndex(operand(1)));
  case GLSLstd450InterpolateAtOffset:
    return interpolate(nir::Sampling::AtOffset,
                       b.f2f(b.vec(in.get(operand(1), Floats, 2)), 32));
  default:
    return elementwise();
  }
}

bool ir3::spirv::importExtended(Importer &in, Instruction inst) {
  if (inst.opcode() != Op::OpExtInst)
    return false;
  if (in.binary.getInstructionSet(inst[3]) != InstructionSet::GLSL) {
    Instruction set = in.binary.getDefinition(inst[3]);
    if (in.check(set && set.opcode() == Op::OpExtInstImport,
                 "the operand is not an instruction set"))
      in.binary.refuse("instruction set '" + set.text(2) + "'");
  } else if (inst[4] >= GLSLstd450Count) {
    in.binary.refuse("GLSL.std.450 instruction " + Twine(inst[4]));
  } else {
    Extended{in, in.b, inst, GLSLstd450(inst[4])}.dispatch();
  }
  return true;
}
