//===- Builder.cpp - Build nir expressions --------------------------------===//
//
// Ops are made straight from their opcode, without an OperationState, because
// the importer and the lowerings spend much of their time here.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

using namespace nir;
using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::Operation;
using mlir::Type;
using mlir::Value;
using mlir::ValueRange;

static NirDialect *findDialect(Operation *op) {
  if (getOpcode(op) != Opcode::Foreign)
    return static_cast<NirDialect *>(op->getDialect());
  return op->getContext()->getOrLoadDialect<NirDialect>();
}

Builder::Builder(const OpBuilder &builder, mlir::Location location)
    : ImplicitLocOpBuilder(location, builder),
      dialect(getContext()->getOrLoadDialect<NirDialect>()) {
  if (getInsertionBlock())
    if (Operation *parent = getInsertionBlock()->getParentOp())
      floatControls = getShaderInfo(parent).floatControls;
}

Builder::Builder(Operation *op, Listener *listener)
    : ImplicitLocOpBuilder(op->getLoc(), op, listener),
      floatControls(getShaderInfo(op).floatControls), dialect(findDialect(op)) {
  moveBefore(op);
}

void Builder::moveBefore(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
  flags = AluFlags::None;
  if (auto alu = llvm::dyn_cast<AluOp>(op))
    flags = alu.getFlags() & (restrictions | AluFlags::Relaxed);
}

Value Builder::createOp(Opcode opcode, Type type, ValueRange operands) {
  Operation *op = Operation::create(
      getLoc(), dialect->getOperationName(opcode), type, operands,
      mlir::DictionaryAttr::get(getContext()), /*properties=*/nullptr,
      /*successors=*/{}, /*numRegions=*/0);
  return OpBuilder::insert(op)->getResult(0);
}

//===----------------------------------------------------------------------===//
// Constants and vectors
//===----------------------------------------------------------------------===//

Value Builder::constant(Type type, uint64_t bits) {
  Type element = getElementType(type);
  Value scalar = createOp(Opcode::Constant, element, {});
  llvm::cast<ConstantOp>(scalar.getDefiningOp())
      .setBits(bits & llvm::maskTrailingOnes<uint64_t>(getBitWidth(element)));
  return splat(scalar, getNumElements(type));
}

Value Builder::number(Type type, Operand literal) {
  if (literal.value)
    return literal.value;
  ScalarType element = getScalarType(type);
  if (isFloat(element))
    return constant(type, encodeFloat(literal.real, element));
  assert(!literal.isReal && "a real literal beside an integer");
  return constant(type, literal.integer);
}

Value Builder::undef(Type type) { return createOp(Opcode::Undef, type, {}); }

Value Builder::vec(ValueRange elements) {
  if (elements.size() == 1)
    return elements[0];
  return createOp(Opcode::Vec,
                  getVectorOf(elements[0].getType(), elements.size()),
                  elements);
}

Value Builder::splat(Value scalar, unsigned count) {
  return count == 1 ? scalar : vec(SmallVector<Value, 4>(count, scalar));
}

Value Builder::extract(Value vector, unsigned index) {
  assert(index < getNumElements(vector.getType()) && "no such element");
  if (!llvm::isa<mlir::VectorType>(vector.getType()))
    return vector;
  if (auto joined = vector.getDefiningOp<VecOp>())
    return joined->getOperand(index);
  Type type = getElementType(vector.getType());
  if (vector.getDefiningOp<UndefOp>())
    return undef(type);
  Value element = createOp(Opcode::Extract, type, vector);
  llvm::cast<ExtractOp>(element.getDefiningOp()).setIndex(index);
  return element;
}

SmallVector<Value, 4> Builder::elements(Value vector) {
  SmallVector<Value, 4> result;
  for (unsigned index : llvm::seq(getNumElements(vector.getType())))
    result.push_back(extract(vector, index));
  return result;
}

Value Builder::insert(Value vector, Value element, unsigned index) {
  SmallVector<Value, 4> result;
  for (unsigned i : llvm::seq(getNumElements(vector.getType())))
    result.push_back(i == index ? element : extract(vector, i));
  return vec(result);
}

Value Builder::extractDynamic(Value vector, Value index) {
  unsigned count = getNumElements(vector.getType());
  if (count == 1)
    return vector;
  if (std::optional<uint64_t> known = getConstantBits(index))
    return extract(vector, std::min<uint64_t>(*known, count - 1));
  return createOp(Opcode::ExtractDynamic, getElementType(vector.getType()),
                  {vector, zext(index, 32)});
}

Value Builder::insertDynamic(Value vector, Value element, Value index) {
  unsigned count = getNumElements(vector.getType());
  if (count == 1)
    return element;
  if (std::optional<uint64_t> known = getConstantBits(index))
    return *known < count ? insert(vector, element, *known) : vector;
  return createOp(Opcode::InsertDynamic, vector.getType(),
                  {vector, element, zext(index, 32)});
}

Value Builder::systemValue(SystemValue kind, Type type) {
  return SystemValueOp::create(*this, type, kind);
}

//===----------------------------------------------------------------------===//
// ALU ops
//===----------------------------------------------------------------------===//

static bool isConstant(Value value) {
  if (auto joined = value.getDefiningOp<VecOp>())
    return llvm::all_of(joined->getOperands(), isConstant);
  return static_cast<bool>(value.getDefiningOp<ConstantOp>());
}

Value Builder::fold(Opcode opcode, Type type, ValueRange operands,
                    AluFlags opFlags) {
  if (opcode == Opcode::Select)
    if (std::optional<uint64_t> condition = getConstantBits(operands[0]))
      return operands[*condition ? 1 : 2];
  if (!llvm::all_of(operands, isConstant))
    return {};

  AluSignature signature{opcode, getScalarType(type),
                         getScalarType(operands[0].getType()), opFlags,
                         floatControls};
  SmallVector<uint64_t, 4> results;
  for (unsigned index : llvm::seq(getNumElements(type))) {
    SmallVector<uint64_t, 4> bits;
    for (Value operand : operands)
      bits.push_back(*getConstantBits(extract(operand, index)));
    std::optional<uint64_t> result = nir::fold(signature, bits);
    if (!result)
      return {};
    results.push_back(*result);
  }
  SmallVector<Value, 4> constants;
  for (uint64_t bits : results)
    constants.push_back(constant(getElementType(type), bits));
  return vec(constants);
}

Value Builder::alu(Opcode opcode, Type type, ValueRange operands,
                   AluFlags extraFlags) {
  if (Value folded = fold(opcode, type, operands, flags | extraFlags))
    return folded;
  Value result = createOp(opcode, type, operands);
  AluOp(result.getDefiningOp()).setFlags(flags | extraFlags);
  return result;
}

/// The first operand that is a count of bits rather than data.
static unsigned getFirstCount(Opcode opcode) {
  switch (opcode) {
  case Opcode::IShl:
  case Opcode::IShr:
  case Opcode::UShr:
  case Opcode::UBfe:
  case Opcode::IBfe:
  case Opcode::Ldexp:
    return 1;
  case Opcode::Bfi:
    return 2;
  default:
    return ~0u;
  }
}

static Type getResultType(Opcode opcode, Type data) {
  switch (opcode) {
  case Opcode::IEq:
  case Opcode::INe:
  case Opcode::ILt:
  case Opcode::IGe:
  case Opcode::ULt:
  case Opcode::UGe:
  case Opcode::FEq:
  case Opcode::FNe:
  case Opcode::FLt:
  case Opcode::FGe:
    return getIntLike(data, 1);
  case Opcode::FrexpExp:
    return getIntLike(data, 32);
  case Opcode::Pack:
    return getIntLike(data, getBitWidth(data) * 2);
  case Opcode::UnpackHigh:
    return getIntLike(data, getBitWidth(data) / 2);
  default:
    return data;
  }
}

Value Builder::alu(Opcode opcode, ArrayRef<Operand> operands,
                   AluFlags extraFlags) {
  unsigned firstData = opcode == Opcode::Select;
  unsigned firstCount = getFirstCount(opcode);

  // The first value among the data decides the type, and any vector the shape.
  Type element;
  unsigned count = 1;
  bool onlyReals = false;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    onlyReals |= operand.isReal;
    if (!operand.value)
      continue;
    count = std::max(count, getNumElements(operand.value.getType()));
    if (!element && index >= firstData && (!index || opcode != Opcode::Ldexp))
      element = getElementType(operand.value.getType());
  }
  if (!element)
    element = onlyReals ? Type(getF32Type()) : getI32Type();

  SmallVector<Value, 4> values;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    bool isExponent = opcode == Opcode::Ldexp && index == 1;
    Value value = number(isExponent ? getI32Type() : element, operand);
    if (isExponent)
      value = sext(value, 32);
    else if (index >= firstCount)
      value = zext(value, getBitWidth(element));
    if (count > 1 && getNumElements(value.getType()) == 1)
      value = splat(value, count);
    values.push_back(value);
  }
  return alu(opcode, getResultType(opcode, values[firstData].getType()), values,
             extraFlags);
}

Value Builder::copySign(Value magnitude, Value sign) {
  uint64_t bit = uint64_t(1) << (getBitWidth(sign.getType()) - 1);
  Value kept = iand(asInt(sign), bit);
  return asFloat(ior(kept, asInt(magnitude)));
}

Value Builder::fsub(Operand a, Operand b) {
  return b.value ? fadd(a, fneg(b.value)) : fadd(a, -b.real);
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

static Value resize(Builder &b, Opcode widen, Value a, unsigned width) {
  unsigned from = getBitWidth(a.getType());
  if (from == width)
    return a;
  if (width == 1)
    return b.ine(b.iand(a, 1), 0);
  return b.alu(from < width ? widen : Opcode::Trunc,
               getIntLike(a.getType(), width), a);
}

Value Builder::sext(Value a, unsigned width) {
  return resize(*this, Opcode::SExt, a, width);
}

Value Builder::zext(Value a, unsigned width) {
  return resize(*this, Opcode::ZExt, a, width);
}

Value Builder::i2f(Value a, unsigned width, AluFlags rounding) {
  return alu(Opcode::I2F, getFloatLike(a.getType(), width), a, rounding);
}

Value Builder::u2f(Value a, unsigned width, AluFlags rounding) {
  return alu(Opcode::U2F, getFloatLike(a.getType(), width), a, rounding);
}

Value Builder::f2f(Value a, unsigned width, AluFlags rounding) {
  if (getBitWidth(a.getType()) == width)
    return a;
  return alu(Opcode::F2F, getFloatLike(a.getType(), width), a, rounding);
}

Value Builder::f2i(Value a, unsigned width) {
  return alu(Opcode::F2I, getIntLike(a.getType(), width), a);
}

Value Builder::f2u(Value a, unsigned width) {
  return alu(Opcode::F2U, getIntLike(a.getType(), width), a);
}

/// `a` as a type of the same shape and width.
static Value reinterpret(Builder &b, Value a, Type type) {
  if (auto earlier = a.getDefiningOp<BitcastOp>())
    a = earlier.getInput();
  return a.getType() == type ? a : b.alu(Opcode::Bitcast, type, a);
}

Value Builder::asInt(Value a) {
  Type type = a.getType();
  return reinterpret(*this, a, getIntLike(type, getBitWidth(type)));
}

Value Builder::asFloat(Value a) {
  Type type = a.getType();
  return reinterpret(*this, a, getFloatLike(type, getBitWidth(type)));
}

Value Builder::bitcast(Value a, Type type) {
  assert(getByteSize(a.getType()) == getByteSize(type) && "sizes differ");
  unsigned width = getBitWidth(a.getType()), wanted = getBitWidth(type);
  if (width == wanted)
    return reinterpret(*this, a, type);

  SmallVector<Value, 4> parts = elements(a);
  for (Value &part : parts)
    part = asInt(part);
  for (; width < wanted; width *= 2) {
    for (unsigned i : llvm::seq(parts.size() / 2))
      parts[i] = pack(parts[2 * i], parts[2 * i + 1]);
    parts.truncate(parts.size() / 2);
  }
  for (; width > wanted; width /= 2) {
    SmallVector<Value, 4> halves;
    for (Value part : parts)
      halves.append({unpackLow(part), unpackHigh(part)});
    parts = std::move(halves);
  }
  for (Value &part : parts)
    part = reinterpret(*this, part, getElementType(type));
  return vec(parts);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

ValueRange Builder::ifElse(Value condition, Branch thenBranch,
                           Branch elseBranch) {
  // The types are known only once a branch is built. A placeholder keeps the
  // branches attached to the function meanwhile.
  auto draft = IfOp::create(*this, mlir::TypeRange(), condition);
  auto fill = [&](mlir::Block *block, Branch branch) {
    setInsertionPointToEnd(block);
    return YieldOp::create(*this, ValueRange(branch()));
  };
  YieldOp yield = fill(draft.getThenBlock(), thenBranch);
  fill(draft.getElseBlock(), elseBranch);

  setInsertionPointAfter(draft);
  auto op = IfOp::create(*this, yield.getValues().getTypes(), condition);
  op.getThenRegion().takeBody(draft.getThenRegion());
  op.getElseRegion().takeBody(draft.getElseRegion());
  mlir::IRRewriter(*this).eraseOp(draft);
  return op.getResults();
}

void Builder::ifThen(Value condition, llvm::function_ref<void()> body) {
  auto op = IfOp::create(*this, mlir::TypeRange(), condition);
  setInsertionPointToEnd(op.getElseBlock());
  YieldOp::create(*this);
  setInsertionPointToEnd(op.getThenBlock());
  body();
  if (!op.getThenBlock()->mightHaveTerminator()) {
    setInsertionPointToEnd(op.getThenBlock());
    YieldOp::create(*this);
  }
  setInsertionPointAfter(op);
}
