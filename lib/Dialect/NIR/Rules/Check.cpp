//===- Check.cpp - Give a rule its variables and types --------------------===//
//
// Each term starts with a slot of its own, which allows some types. Slots that
// an op or a variable ties together are united, and allow what both did. So
// `iand(a, 0xffff) => a` leaves one slot, for i16, i32 and i64.
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/StringSaver.h"

#include <bit>

using namespace llvm;
using namespace nir;
using namespace nir::rules;

constexpr TypeSet bools = only(ScalarType::I1), words = only(ScalarType::I32);
constexpr TypeSet ints = only(ScalarType::F16) - only(ScalarType::I8);
constexpr TypeSet bits = bools | ints, floats = anyType & ~bits;

/// Matching tries each commutative op both ways, and proving each typing.
constexpr unsigned maxPatternOps = 12, maxTypings = 4096;

namespace {

/// The types of an ALU op. Without a `result`, that is the operands' type.
struct Shape {
  unsigned arity;
  TypeSet operands, result = 0;
};

enum class Part : uint8_t { Pattern, Replacement, Condition };

class Checker {
public:
  explicit Checker(Mistake &mistake) : mistake(mistake) {}

  void check(const WrittenRule &written, Rule &rule, BumpPtrAllocator &memory);

private:
  struct Variable {
    StringRef name;
    unsigned slot;
    bool isConstant = false;
  };
  /// A node whose slots are not yet numbered.
  struct Entry {
    const Term *term;
    unsigned slot, subject = 0;
  };

  unsigned addSlot(TypeSet types);
  TypeSet &getTypes(unsigned slot) { return allowed[slots.findLeader(slot)]; }
  void unite(unsigned wanted, unsigned given, const Term &term);

  /// Each returns the slot of the term.
  unsigned visit(const Term &term, Part part);
  unsigned visitOp(const Term &term, Part part);
  /// Returns the variable's index.
  unsigned visitVariable(const Term &term, Part part);

  uint8_t number(unsigned slot, const Term &term, Rule &rule);

  Mistake &mistake;
  IntEqClasses slots;
  SmallVector<TypeSet, 32> allowed;
  SmallVector<Variable, maxVariables> variables;
  SmallVector<Entry, 32> entries;
  /// The leaders of the slots, in the order of their numbers.
  SmallVector<unsigned, maxSlots> numbered;
};

} // namespace

static Shape getShape(Opcode opcode) {
  using enum Opcode;
  auto among = [&](auto... opcodes) { return ((opcode == opcodes) || ...); };
  if (among(INeg, IAbs, BitCount, BitReverse, FindLsb, UFindMsb, IFindMsb))
    return {1, ints};
  if (among(IAdd, ISub, IMul, IMulHigh, UMulHigh, IDiv, UDiv, IRem, IMod, UMod,
            IMin, IMax, UMin, UMax, IAddSat, UAddSat, ISubSat, USubSat,
            UAddCarry, USubBorrow, IShl, IShr, UShr))
    return {2, ints};
  if (among(UBfe, IBfe, Bfi))
    return {opcode == Bfi ? 4u : 3u, ints};
  if (among(IMul24, UMul24))
    return {2, words};
  if (among(SDot4x8, UDot4x8, SUDot4x8, SDot2x16, UDot2x16))
    return {3, words};
  if (among(INot, IAnd, IOr, IXor))
    return {opcode == INot ? 1u : 2u, bits};
  if (among(FNeg, FAbs, FSat, FSign, FFloor, FCeil, FTrunc, FRoundEven, FFract,
            FRcp, FRsq, FSqrt, FExp2, FLog2, FSin, FCos, FrexpSig))
    return {1, floats};
  if (among(FAdd, FMul, FDiv, FPow, FMin, FMax, Ldexp))
    return {2, floats};
  if (among(FFma, FFmaFused))
    return {3, floats};
  if (isComparison(opcode))
    return {2,
            among(IEq, INe)             ? bits
            : among(FEq, FNe, FLt, FGe) ? floats
                                        : ints,
            bools};
  switch (opcode) {
  case Select:
    return {3, anyType};
  case SExt:
  case ZExt:
    return {1, bits, ints};
  case Trunc:
  case UnpackHigh:
    return {1, ints, ints};
  case Pack:
    return {2, ints, ints};
  case I2F:
    return {1, ints, floats};
  case U2F:
    return {1, bits, floats};
  case F2I:
  case F2U:
    return {1, floats, ints};
  case F2F:
    return {1, floats, floats};
  case FrexpExp:
    return {1, floats, words};
  case Bitcast:
    return {1, ints | floats, ints | floats};
  default:
    llvm_unreachable("an ALU op without a shape");
  }
}

unsigned rules::getArity(Opcode opcode) { return getShape(opcode).arity; }

static std::string describe(TypeSet types) {
  if (types == floats)
    return "a float";
  if (types == ints || types == bits)
    return "an integer";
  SmallVector<StringRef> names;
  for (unsigned rest = types; rest; rest &= rest - 1)
    names.push_back(spell(ScalarType(std::countr_zero(rest))));
  return join(names, " or ");
}

static std::string describe(const Term &term) {
  if (term.node.kind == Node::Op)
    return "'" + stringifyOpcode(term.node.opcode).str() + "'";
  return term.text.empty() ? "this" : "'" + term.text.str() + "'";
}

/// The types that can hold `number`, whether signed or not.
static TypeSet getTypesFor(int64_t number) {
  TypeSet types = floats;
  for (unsigned type = 0; !isFloat(ScalarType(type)); ++type)
    if (unsigned width = getBitWidth(ScalarType(type));
        isIntN(width, number) || isUIntN(width, number))
      types |= only(ScalarType(type));
  return types;
}

unsigned Checker::addSlot(TypeSet types) {
  allowed.push_back(types);
  slots.grow(allowed.size());
  return allowed.size() - 1;
}

void Checker::unite(unsigned wanted, unsigned given, const Term &term) {
  TypeSet common = getTypes(wanted) & getTypes(given);
  if (!getTypes(wanted))
    mistake.report(term.at, "no type suits " + describe(term));
  else if (!common)
    mistake.report(term.at, describe(term) + " is " +
                                describe(getTypes(given)) + ", but must be " +
                                describe(getTypes(wanted)) + " here");
  allowed[slots.join(wanted, given)] = common;
}

unsigned Checker::visitVariable(const Term &term, Part part) {
  Variable *variable = find_if(
      variables, [&](const Variable &each) { return each.name == term.text; });
  if (variable == variables.end()) {
    if (part != Part::Pattern)
      mistake.report(term.at, describe(term) + " is not in the pattern");
    if (variables.size() == maxVariables)
      mistake.report(term.at, "a rule may have at most " + Twine(maxVariables) +
                                  " variables");
    variable = &variables.emplace_back(Variable{term.text, addSlot(anyType)});
  }
  if (term.node.kind == Node::Constant && !variable->isConstant) {
    if (part != Part::Pattern)
      mistake.report(term.at, describe(term) + " has no '#' in the pattern");
    variable->isConstant = true;
  }
  return variable - variables.begin();
}

unsigned Checker::visitOp(const Term &term, Part part) {
  Opcode opcode = term.node.opcode;
  if (term.node.isUsedOnce && part != Part::Pattern)
    mistake.report(term.at, "'once' belongs in the pattern");
  Shape shape = getShape(opcode);
  unsigned data = addSlot(shape.operands);
  for (auto [index, operand] : enumerate(term.operands)) {
    unsigned wanted = data;
    if (opcode == Opcode::Select && index == 0)
      wanted = addSlot(bools);
    else if (opcode == Opcode::Ldexp && index == 1)
      wanted = addSlot(words);
    unite(wanted, visit(operand, part), operand);
  }
  return shape.result ? addSlot(shape.result) : data;
}

unsigned Checker::visit(const Term &term, Part part) {
  size_t position = entries.size();
  entries.push_back({&term, 0});
  unsigned slot = 0, subject = 0;
  switch (term.node.kind) {
  case Node::Op:
    slot = visitOp(term, part);
    break;
  case Node::Variable:
  case Node::Constant:
    subject = visitVariable(term, part);
    slot = variables[subject].slot;
    break;
  case Node::Integer:
    slot = addSlot(getTypesFor(int64_t(term.node.literal)));
    break;
  case Node::Real:
    slot = addSlot(floats);
    break;
  case Node::Width:
    if (part == Part::Pattern)
      mistake.report(term.at, "'width' cannot be in the pattern");
    subject = visit(term.operands[0], part);
    entries.truncate(position + 1);
    slot = addSlot(ints);
    break;
  case Node::IsNumber:
    if (part != Part::Condition || !term.operands[0].node.isVariable())
      mistake.report(term.at, "'is_number' takes a variable, in a condition");
    unite(addSlot(floats), visit(term.operands[0], part), term.operands[0]);
    subject = entries[position + 1].subject;
    entries.truncate(position + 1);
    slot = addSlot(bools);
    break;
  }
  unite(addSlot(term.allowed), slot, term);
  entries[position] = {&term, slot, subject};
  return slot;
}

uint8_t Checker::number(unsigned slot, const Term &term, Rule &rule) {
  unsigned leader = slots.findLeader(slot);
  if (const unsigned *known = find(numbered, leader); known != numbered.end())
    return known - numbered.begin();
  if (numbered.size() == maxSlots) {
    mistake.report(term.at, "a rule may have at most " + Twine(maxSlots) +
                                " separate types");
    return 0;
  }
  numbered.push_back(leader);
  rule.slots[rule.numSlots] = allowed[leader];
  return rule.numSlots++;
}

void Checker::check(const WrittenRule &written, Rule &rule,
                    BumpPtrAllocator &memory) {
  const char *start = written.pattern.at;
  if (written.pattern.node.kind != Node::Op)
    return mistake.report(start, "a pattern must be an op");
  if (written.pattern.node.isUsedOnce)
    return mistake.report(start, "'once' is for the ops inside a pattern");
  unsigned result = visit(written.pattern, Part::Pattern);
  size_t patternEnd = entries.size();
  unite(result, visit(written.replacement, Part::Replacement),
        written.replacement);
  size_t replacementEnd = entries.size();
  if (written.condition)
    unite(addSlot(bools), visit(*written.condition, Part::Condition),
          *written.condition);
  if (mistake)
    return;

  Node *nodes = memory.Allocate<Node>(entries.size());
  // The pattern decides the slots that it has. Any other must be plain to see.
  auto numberSlot = [&](unsigned slot, const Term &term, bool isInPattern) {
    unsigned known = rule.numSlots;
    uint8_t index = number(slot, term, rule);
    TypeSet &types = rule.slots[index];
    if (isInPattern || index < known || std::has_single_bit(types))
      return index;
    bool isInferred =
        term.node.kind != Node::Op || !getShape(term.node.opcode).result;
    if (!isInferred || !(types & words))
      mistake.report(term.at, "nothing decides the type of " + describe(term) +
                                  "; write one after it, such as ':" +
                                  (types & words ? "i32'" : "f32'"));
    types = words;
    return index;
  };
  for (auto [position, entry] : enumerate(entries)) {
    Node &node = *new (nodes + position) Node(entry.term->node);
    node.slot = numberSlot(entry.slot, *entry.term, position < patternEnd);
    node.index = node.kind == Node::Width
                     ? numberSlot(entry.subject, entry.term->operands[0], false)
                     : entry.subject;
    if (node.isVariable())
      node.kind =
          variables[node.index].isConstant ? Node::Constant : Node::Variable;
  }
  rule.pattern = nodes;
  rule.replacement = nodes + patternEnd;
  rule.condition = written.condition ? nodes + replacementEnd : nullptr;
  std::string names;
  for (const Variable &variable : variables)
    names += variable.name.str() + " ";
  rule.variables = StringSaver(memory).save(names).data();

  uint64_t numTypings = 1;
  for (TypeSet types : ArrayRef(rule.slots).take_front(rule.numSlots))
    numTypings *= std::popcount(types);
  ArrayRef<Node> pattern = getNodes(rule.pattern);
  if (count_if(pattern, std::mem_fn(&Node::arity)) > maxPatternOps)
    mistake.report(start, "a pattern may have at most " + Twine(maxPatternOps) +
                              " ops");
  else if (numTypings > maxTypings)
    mistake.report(start, "too many types are left open; name some of them");
  else if (getTypings(rule).empty())
    mistake.report(start, "no widths suit all the conversions of this rule");
  else if (unsigned(rule.needs) & unsigned(Permission::NoNaN) &&
           any_of(pattern, [](const Node &node) {
             return isComparison(node.opcode) &&
                    getShape(node.opcode).operands == floats;
           }))
    mistake.report(start, "a comparison keeps its meaning for NaN, so its rule "
                          "cannot need 'nnan'; see 'is_number'");
}

void rules::checkRule(const WrittenRule &written, Rule &rule,
                      BumpPtrAllocator &memory, Mistake &mistake) {
  Checker(mistake).check(written, rule, memory);
}
