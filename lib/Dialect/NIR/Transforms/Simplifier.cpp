//===- Simplifier.cpp - The simplest form of one op -----------------------===//
//
// In structured code an op dominates what follows it in its block, so the
// values on offer are a stack that is popped at the end of each block.
//
//===----------------------------------------------------------------------===//

#include "Simplifier.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace nir;
using rules::Expression;

/// The flags that do not change what an op computes.
constexpr AluFlags promises = AluFlags::Relaxed | AluFlags::Nuw;

Simplifier::Simplifier(Block &body, rules::Phase phase)
    : body(body), phase(phase), b(&body.front()), ranges(body.getParentOp()),
      rewriter(b.getContext(), *this, ranges, b.floatControls),
      reporter(b.getContext()), buckets(256) {
  entries.reserve(buckets.size());
}

//===----------------------------------------------------------------------===//
// Value numbering
//===----------------------------------------------------------------------===//

static uint32_t mix(uint32_t hash, const void *pointer) {
  return (hash + reinterpret_cast<uintptr_t>(pointer)) * 0x9e3779b97f4a7c15 >>
         32;
}

/// Does not depend on the order of the first two operands.
static uint32_t getHash(const Expression &op) {
  uint32_t seed = mix(unsigned(op.opcode), op.type.getAsOpaquePointer());
  uint32_t hash = seed;
  for (auto [index, operand] : llvm::enumerate(op.operands))
    hash += mix(index < 2 ? seed : hash, operand.getAsOpaquePointer());
  return hash;
}

const Simplifier::Entry *Simplifier::find(uint32_t hash, auto matches) const {
  for (uint32_t at = buckets[hash & (buckets.size() - 1)]; at;
       at = entries[at - 1].previous)
    if (entries[at - 1].hash == hash && matches(entries[at - 1].op))
      return &entries[at - 1];
  return nullptr;
}

void Simplifier::offer(Operation *op, uint32_t hash) {
  size_t first = entries.size();
  entries.push_back({op, hash, 0, now});
  if (entries.size() > buckets.size()) {
    buckets.assign(buckets.size() * 4, 0);
    first = 0;
  }
  for (size_t at = first; at < entries.size(); ++at)
    entries[at].previous =
        std::exchange(buckets[entries[at].hash & (buckets.size() - 1)], at + 1);
}

void Simplifier::leaveScope(size_t scope) {
  for (; entries.size() > scope; entries.pop_back())
    buckets[entries.back().hash & (buckets.size() - 1)] =
        entries.back().previous;
}

void Simplifier::clobber(State state) {
  ++now;
  for (auto [bit, time] : llvm::enumerate(lastWrites))
    if (unsigned(state) >> bit & 1)
      time = now;
}

Value Simplifier::findAlu(const Expression &wanted, uint32_t hash) {
  const Entry *found = find(hash, [&](Operation *op) {
    if (getOpcode(op) != wanted.opcode ||
        op->getResult(0).getType() != wanted.type ||
        has(AluOp(op).getFlags() ^ wanted.flags, ~(promises | restrictions)))
      return false;
    bool isSwapped =
        op->getOperand(0) != wanted.operands[0] && isCommutative(wanted.opcode);
    for (auto [i, operand] : llvm::enumerate(wanted.operands))
      if (op->getOperand(i < 2 ? i ^ isSwapped : i) != operand)
        return false;
    return true;
  });
  if (!found)
    return {};
  AluOp op(found->op);
  op.setFlags((op.getFlags() & (wanted.flags | ~promises)) |
              (wanted.flags & restrictions));
  return op.getResult();
}

static bool isCoherent(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LoadOp, PtrLoadOp, ImageLoadOp>(
          [](auto load) { return has(load.getAccess(), Access::Coherent); })
      .Default(false);
}

Value Simplifier::number(Operation *op) {
  Value result = op->getResult(0);
  Effects effects = getEffects(op);
  if (effects.writes != State::None) {
    clobber(effects.writes);
    return result;
  }
  if (isa<VariableOp>(op) || (!effects.isPure() && isCoherent(op)))
    return result;
  // Fewer lanes do not change a derivative where it is defined.
  if (isa<TexOp, DerivativeOp>(op))
    effects.reads = State::None;

  auto extract = dyn_cast<ExtractOp>(op);
  uint32_t hash =
      mix(extract ? extract.getIndex() : size_t(op->hashProperties()),
          op->getName().getAsOpaquePointer());
  for (Value operand : op->getOperands())
    hash = mix(hash, operand.getAsOpaquePointer());
  const Entry *found = find(hash, [&](Operation *other) {
    return other->getName() == op->getName() &&
           other->getResult(0).getType() == result.getType() &&
           llvm::equal(other->getOperands(), op->getOperands()) &&
           other->getRawDictionaryAttrs() == op->getRawDictionaryAttrs() &&
           op->getName().compareOpProperties(op->getPropertiesStorage(),
                                             other->getPropertiesStorage());
  });
  for (auto [bit, time] : llvm::enumerate(lastWrites))
    if (found && (unsigned(effects.reads) >> bit & 1) && time > found->time)
      found = nullptr;
  if (found && attempt(op, "merge-equal-ops",
                       [&]() -> Value { return found->op->getResult(0); }))
    return found->op->getResult(0);
  offer(op, hash);
  return result;
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

/// The value in `slot`, which becomes that of `op` if there is none yet.
Value Simplifier::unique(Operation *op, Value &slot) {
  if (slot)
    return slot;
  Operation *place = lastConstant ? lastConstant->getNextNode() : &body.front();
  if (op != place)
    op->moveBefore(place);
  lastConstant = op;
  return slot = op->getResult(0);
}

Value Simplifier::getConstant(Type type, uint64_t bits) {
  Value &slot = constants[{type, bits}];
  return slot ? slot : unique(b.constant(type, bits).getDefiningOp(), slot);
}

//===----------------------------------------------------------------------===//
// ALU ops
//===----------------------------------------------------------------------===//

static bool isUndef(Value value) { return value.getDefiningOp<UndefOp>(); }

Value Simplifier::fold(Expression &op) {
  SmallVectorImpl<Value> &x = op.operands;
  if (op.opcode == Opcode::Select) {
    if (std::optional<uint64_t> condition = getConstantBits(x[0]))
      return x[*condition ? 1 : 2];
    if (isUndef(x[0]) || isUndef(x[2]) || x[1] == x[2])
      return x[1];
    if (isUndef(x[1]))
      return x[2];
  }
  if (!isScalar(op.type))
    return {};

  unsigned numConstants = 0;
  for (Value &operand : x) {
    Operation *source = operand.getDefiningOp();
    numConstants += isa_and_present<ConstantOp, UndefOp>(source);
    if (isa_and_present<UndefOp>(source))
      operand = getConstant(operand.getType(), 0);
  }
  if (numConstants == x.size() ||
      (isa<IntegerType>(op.type) && isa<IntegerType>(x[0].getType()))) {
    AluSignature signature{op.opcode, getScalarType(op.type),
                           getScalarType(x[0].getType()), op.flags,
                           b.floatControls};
    SmallVector<Range, 4> operands;
    for (Value operand : x)
      operands.push_back(ranges.get(operand));
    Range range = evaluate(signature, operands);
    if (range.isConstant())
      return getConstant(op.type, range.min);
    if (!rewriter.isBuilding())
      subjectRange = range;
  }
  if (numConstants && isCommutative(op.opcode) && getConstantBits(x[0]))
    std::swap(x[0], x[1]);
  return {};
}

/// A simpler value for `op`, or else null, with its operands put in order.
Value Simplifier::reduce(Expression &op) {
  // A rule counts on its constants being folded, so that is a part of it.
  if (Value folded = rewriter.isBuilding()
                         ? fold(op)
                         : attempt(subject, "fold", [&] { return fold(op); }))
    return folded;
  return isScalar(op.type) ? rewriter.rewrite(subject, op, phase) : Value();
}

Value Simplifier::get(Expression op) {
  if (Value simpler = reduce(op))
    return simpler;
  uint32_t hash = getHash(op);
  if (Value twin = findAlu(op, hash))
    return twin;
  b.flags = AluFlags::None;
  Value result = b.alu(op.opcode, op.type, op.operands, op.flags);
  offer(result.getDefiningOp(), hash);
  return result;
}

Value Simplifier::simplifyAlu(AluOp alu) {
  Expression op{alu.getOpcode(), alu.getFlags(), alu.getType()};
  for (OpOperand &operand : alu->getOpOperands())
    op.operands.push_back(operand.get());
  b.setInsertionPoint(subject = alu);
  b.setLoc(alu.getLoc());
  subjectRange.reset();
  if (Value simpler = reduce(op))
    return simpler;
  uint32_t hash = getHash(op);
  if (Value twin =
          attempt(alu, "merge-equal-alu", [&] { return findAlu(op, hash); }))
    return twin;
  for (auto [operand, use] : llvm::zip_first(op.operands, alu->getOpOperands()))
    if (use.get() != operand)
      use.set(operand);
  offer(alu, hash);
  if (subjectRange)
    ranges.assume(alu.getResult(), *subjectRange);
  return alu.getResult();
}

//===----------------------------------------------------------------------===//
// Other ops
//===----------------------------------------------------------------------===//

/// vec(extract(v, 0), extract(v, 1), ...) -> v
static Value findWholeVector(VecOp op) {
  Value whole;
  for (auto [index, element] : llvm::enumerate(op.getElements())) {
    auto extract = element.getDefiningOp<ExtractOp>();
    if (!extract || extract.getIndex() != index ||
        (whole && extract.getVector() != whole))
      return {};
    whole = extract.getVector();
  }
  return whole.getType() == op.getType() ? whole : Value();
}

/// A simpler value for `op`; null if there is none.
Value Simplifier::simplifyOther(Operation *op, Opcode opcode) {
  auto getElement = [&](Value vector, unsigned index) {
    b.moveBefore(op);
    Value element = b.extract(vector, index);
    return vector.getDefiningOp<VecOp>() ? element
                                         : simplify(element.getDefiningOp());
  };

  switch (opcode) {
  case Opcode::Vec:
    return findWholeVector(cast<VecOp>(op));
  case Opcode::Extract: {
    Value vector = op->getOperand(0);
    if (vector.getDefiningOp<VecOp>() || isUndef(vector))
      return getElement(vector, cast<ExtractOp>(op).getIndex());
    return {};
  }
  case Opcode::ExtractDynamic: {
    Value vector = op->getOperand(0), index = op->getOperand(1);
    auto insert = vector.getDefiningOp<InsertDynamicOp>();
    if (insert && insert.getIndex() == index)
      return insert.getElement();
    auto joined = vector.getDefiningOp<VecOp>();
    if (isUndef(vector) || (joined && llvm::all_equal(joined.getElements())))
      return getElement(vector, 0);
    std::optional<uint64_t> known = getConstantBits(index);
    if (!known)
      return {};
    return getElement(vector,
                      *known < getNumElements(vector.getType()) ? *known : 0);
  }
  case Opcode::InsertDynamic: {
    auto insert = cast<InsertDynamicOp>(op);
    std::optional<uint64_t> known = getConstantBits(insert.getIndex());
    if (!known)
      return {};
    SmallVector<Value> elements;
    for (unsigned i : llvm::seq(getNumElements(insert.getType())))
      elements.push_back(i == *known ? Value(insert.getElement())
                                     : getElement(insert.getVector(), i));
    b.moveBefore(op);
    return b.vec(elements);
  }
  case Opcode::Vote:
    if (cast<VoteOp>(op).getKind() == VoteKind::Equal)
      return {};
    [[fallthrough]];
  case Opcode::ReadFirst:
  case Opcode::Shuffle:
    return getConstantBits(op->getOperand(0)) ? op->getOperand(0) : Value();
  default:
    return {};
  }
}

Value Simplifier::simplify(Operation *op) {
  Opcode opcode = getOpcode(op);
  if (isAlu(opcode))
    return simplifyAlu(AluOp(op));
  Type type = op->getResult(0).getType();
  if (opcode == Opcode::Constant)
    return unique(op, constants[{type, cast<ConstantOp>(op).getBits()}]);
  if (opcode == Opcode::Undef)
    return unique(op, undefs[type]);
  if (Value simpler = attempt(op, "forward-value",
                              [&] { return simplifyOther(op, opcode); }))
    return simpler;
  if (opcode == Opcode::Extract || opcode == Opcode::SystemValue)
    if (type.isInteger(32))
      if (Range range = ranges.get(op->getResult(0)); range.isConstant()) {
        b.moveBefore(op);
        if (Value known = attempt(op, "fold-known-value",
                                  [&] { return getConstant(type, range.min); }))
          return known;
      }
  return number(op);
}
