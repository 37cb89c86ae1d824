//===- Std.cpp - The instructions of OpenCL.std ---------------------------===//
//
// This reads their operands and takes vectors apart. The functions of scalars
// are behind Maths.h.
//
//===----------------------------------------------------------------------===//

#include "Maths.h"

using namespace ir3::spirv;
using namespace OpenCLLIB;

namespace {

struct Extended {
  Unit &unit;
  Importer &in;
  BodyBuilder &b;
  Instruction inst;
  StdFunction function;

  ArrayRef<Id> operands() {
    return inst.from(inst.opcode() == Op::OpExtInst ? 5 : 4);
  }
  Id operand(unsigned index) {
    return index < operands().size() ? operands()[index] : 0;
  }
  /// Element `index` of each.
  static Scalars pick(ArrayRef<Scalars> vectors, unsigned index) {
    return llvm::map_to_vector<4>(
        vectors, [&](const Scalars &vector) { return vector[index]; });
  }
  Scalars getLike(Id id, ScalarClass wanted, unsigned count);
  void failUnknown() {
    in.binary.fail("OpenCL.std has no instruction " + Twine(function) +
                   " with these operands");
  }

  void dispatch();
  void elementwise(ScalarClass wanted);
  void withPointer();
  void geometric();
  void choose();
  void shuffle();
  void makeNan();
  Place getElements(unsigned first, unsigned count, unsigned bytes,
                    bool isAligned);
  /// These two keep denormal halves, which a GPU's conversions need not.
  Value widenHalf(Value half);
  Value narrowToHalf(Value x, nir::AluFlags rounding);
  bool mayFlush() const { return in.options.kernel.unsafeMath; }
  void loadVector();
  void storeVector();
};

} // namespace

/// LLVM's back end passes on the scalar of `clamp(v, 0, 1)` and the like.
Scalars Extended::getLike(Id id, ScalarClass wanted, unsigned count) {
  if (in.getTypeOf(id).numScalars == 1)
    return Scalars(count, in.get(id, wanted, 1)[0]);
  return in.get(id, wanted, count);
}

void Extended::elementwise(ScalarClass wanted) {
  const ValueType &type = in.getResultType(inst, Numbers);
  SmallVector<Scalars, 3> x;
  for (Id id : operands().take_front(4)) {
    bool isExponent =
        x.size() == 1 && llvm::is_contained({Ldexp, Pown, Rootn}, function);
    x.push_back(getLike(id, isExponent ? Ints : wanted, type.numScalars));
    in.check(x.back()[0].getType() == (isExponent ? in.i32 : x[0][0].getType()),
             "operand " + in.binary.describe(id) + " has the wrong type");
  }
  Scalars result;
  for (unsigned i = 0; i < type.numScalars && !in.failed(); ++i) {
    if (!x.empty())
      result.push_back(wanted == Ints
                           ? emitIntegerFunction(b, function, pick(x, i))
                           : emitFloatFunction(unit, function, pick(x, i)));
    if (x.empty() || !result.back())
      return failUnknown();
  }
  in.define(inst, result);
}

void Extended::withPointer() {
  const ValueType &type = in.getResultType(inst, Floats);
  SmallVector<Scalars, 2> x = {in.get(operand(0), type)};
  if (function == Remquo)
    x.push_back(in.get(operand(1), type));
  Place place = unit.getPlace(operand(x.size()));
  Scalars first, second;
  for (unsigned i = 0; i < type.numScalars; ++i) {
    auto [returned, stored] = emitFloatPair(unit, function, pick(x, i));
    first.push_back(returned);
    second.push_back(stored);
  }
  place.align = nir::getByteSize(second[0].getType());
  unit.store(place, second);
  in.define(inst, first);
}

void Extended::geometric() {
  SmallVector<Scalars, 2> x = {in.get(operand(0), Floats)};
  for (Id id : inst.from(6).take_front(2))
    x.push_back(in.get(id, x[0][0].getType(), x[0].size()));
  Scalars result = emitGeometricFunction(b, function, x);
  if (result.empty())
    return failUnknown();
  in.define(inst, result);
}

/// A vector is selected by the top bits, and a scalar by any bit.
void Extended::choose() {
  const ValueType &type = in.getResultType(inst, Numbers);
  Scalars x = in.get(operand(0), type), y = in.get(operand(1), type);
  Scalars by = function == Select ? in.get(operand(2), Ints, type.numScalars)
                                  : in.get(operand(2), type);
  in.defineEach(inst, type, [&](unsigned i) {
    if (function == Select)
      return b.select(by.size() > 1 ? b.ilt(by[i], 0) : b.ine(by[i], 0), y[i],
                      x[i]);
    Value clear = b.asInt(x[i]), differing = b.ixor(clear, b.asInt(y[i]));
    return b.bitcast(b.ixor(clear, b.iand(differing, b.asInt(by[i]))),
                     type.scalar);
  });
}

void Extended::shuffle() {
  const ValueType &type = in.getResultType(inst, Numbers);
  Scalars source = in.get(operand(0), Numbers);
  if (function == Shuffle2)
    source.append(in.get(operand(1), source[0].getType(), source.size()));
  Scalars mask =
      in.get(operand(function == Shuffle2 ? 2 : 1), Ints, type.numScalars);
  if (!in.check(llvm::has_single_bit(source.size()),
                "a vector of three cannot be shuffled"))
    return;
  // Each bit of an index halves the candidates.
  in.defineEach(inst, type, [&](unsigned i) {
    Scalars left = source;
    for (unsigned bit = 1; left.size() > 1; bit *= 2) {
      Value isSet = b.ine(b.iand(b.zext(mask[i], 32), bit), 0);
      for (size_t pair = 0; pair < left.size() / 2; ++pair)
        left[pair] = b.select(isSet, left[2 * pair + 1], left[2 * pair]);
      left.truncate(left.size() / 2);
    }
    return left[0];
  });
}

void Extended::makeNan() {
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars code = in.get(operand(0), Ints, type.numScalars);
  unsigned width = type.getBitWidth();
  in.defineEach(inst, type, [&](unsigned i) {
    return b.asFloat(
        b.ior(b.zext(code[i], width), width == 16 ? 0x7e00 : 0x7fc00000));
  });
}

/// `first` is the operand that counts vectors, which the pointer follows. The
/// pointer's own type may be anything.
Place Extended::getElements(unsigned first, unsigned count, unsigned bytes,
                            bool isAligned) {
  Value index = in.get(operand(first), Ints, 1)[0];
  Place place = unit.getPlace(operand(first + 1));
  uint32_t stride = bytes * (isAligned ? llvm::bit_ceil(count) : count);
  return {unit.step(place.pointer, index, stride), isAligned ? stride : bytes,
          place.access};
}

constexpr double leastHalf = 0x1p-24, leastNormalHalf = 0x1p-14;

Value Extended::widenHalf(Value half) {
  Value wide = b.f2f(half, 32);
  if (mayFlush())
    return wide;
  b.flags = nir::AluFlags::Exact;
  Value magnitude = b.iand(b.asInt(half), 0x7fff);
  Value tiny = b.copySign(b.fmul(b.u2f(magnitude, 32), leastHalf), wide);
  return b.select(b.ult(magnitude, 0x400), tiny, wide);
}

Value Extended::narrowToHalf(Value x, nir::AluFlags rounding) {
  Value half = b.f2f(x, 16, rounding);
  if (mayFlush() || !x.getType().isF32())
    return half;
  b.flags = nir::AluFlags::Exact;
  Value units = b.fabs(emitRounding(b, b.fmul(x, 1 / leastHalf), rounding));
  Value sign = b.iand(b.asInt(half), 0x8000);
  Value tiny = b.asFloat(b.ior(sign, b.f2u(units, 16)));
  return b.select(b.flt(b.fabs(x), leastNormalHalf), tiny, half);
}

void Extended::loadVector() {
  bool isHalf = function != Vloadn;
  const ValueType &type = in.getResultType(inst, isHalf ? Floats : Numbers);
  mlir::Type stored = isHalf ? b.getF16Type() : type.scalar;
  Scalars values =
      unit.load(getElements(0, type.numScalars, nir::getByteSize(stored),
                            function == Vloada_halfn),
                stored, type.numScalars);
  if (isHalf)
    for (Value &value : values)
      value = widenHalf(value);
  in.define(inst, values);
}

void Extended::storeVector() {
  bool isHalf = function != Vstoren;
  Scalars values = in.get(operand(0), isHalf ? Floats : Numbers);
  bool isRounded = llvm::is_contained(
      {Vstore_half_r, Vstore_halfn_r, Vstorea_halfn_r}, function);
  if (isHalf)
    for (Value &value : values)
      value = narrowToHalf(value, getRounding(isRounded ? operand(3) : 0));
  unit.store(getElements(1, values.size(),
                         nir::getByteSize(values[0].getType()),
                         function >= Vstorea_halfn),
             values);
}

void Extended::dispatch() {
  switch (function) {
  case Fract:
  case Frexp:
  case Lgamma_r:
  case Modf:
  case Remquo:
  case Sincos:
    return withPointer();
  case Bitselect:
  case Select:
    return choose();
  case Shuffle:
  case Shuffle2:
    return shuffle();
  case Nan:
    return makeNan();
  case Vloadn:
  case Vload_half:
  case Vload_halfn:
  case Vloada_halfn:
    return loadVector();
  case Vstoren:
  case Vstore_half:
  case Vstore_half_r:
  case Vstore_halfn:
  case Vstore_halfn_r:
  case Vstorea_halfn:
  case Vstorea_halfn_r:
    return storeVector();
  case Printf:
    return importPrintf(unit, inst);
  case Prefetch:
    return;
  default:
    if (function >= Cross && function <= Fast_normalize)
      return geometric();
    return elementwise(function < Cross ? Floats : Ints);
  }
}

void ir3::spirv::importCallAs(Unit &unit, Instruction inst,
                              StdFunction function) {
  Extended{unit, unit.in, unit.b, inst, function}.dispatch();
}

bool ir3::spirv::importOpenCLStd(Unit &unit, Instruction inst) {
  if (inst.opcode() != Op::OpExtInst)
    return false;
  Importer &in = unit.in;
  Instruction set = in.binary.getDefinition(inst[3]);
  if (!in.check(set && set.opcode() == Op::OpExtInstImport,
                "the operand is not an instruction set"))
    return true;
  if (set.text(2) != "OpenCL.std")
    in.binary.refuse("instruction set '" + set.text(2) + "'");
  else if (inst[4] > UMad_hi)
    in.binary.refuse("OpenCL.std instruction " + Twine(inst[4]));
  else
    Extended{unit, in, unit.b, inst, StdFunction(inst[4])}.dispatch();
  return true;
}
