//===- Encoder.cpp - Instructions to words --------------------------------===//
//
// The encoder follows the opcode's layout and notes each part that it uses.
// Whatever is left over, and is not at its default, has no encoding.
//
// Layouts are template arguments, so each becomes straight code.
//
//===----------------------------------------------------------------------===//

#include "ISA/Encoding.h"

#include "ISA/Assembly.h"
#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace adreno;
using namespace adreno::tables;
using namespace llvm;

/// Rewrites what has several spellings to the one that the decoder gives.
static void canonicalize(Parts &parts) {
  Instruction &instruction = parts.instruction;
  const OpcodeInfo &info = instruction.info();
  parts.deriveHalfSources();
  bool isShort =
      info.category == 2
          ? parts.halfSources
          : info.category == 1 && instruction.fields.srcType == Type::S16;

  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    Operand &source = instruction.srcs[slot];
    Role role = info.srcs[slot].role;
    if (source.isNone() && role == Role::Offset)
      source = Operand::imm(0);
    if (source.isNone() && role == Role::Condition &&
        is_contained({Opcode::Predt, Opcode::Predf}, instruction.opcode))
      source = Operand::reg(reg::p0);
    if (!source.isImmediate())
      continue;

    if (hasTableImmediate(info)) {
      // A half may come sign-extended.
      uint32_t sign = parts.halfSources ? 0xffff8000 : 0x80000000;
      source.neg ^= (source.value & sign) && !source.abs;
      source.value = int32_t(source.value & ~sign);
    } else if (isShort && isUInt<16>(source.value)) {
      source.value = int16_t(source.value);
    }
  }

  if (instruction.opcode == Opcode::Ldc && instruction.dsts[0].isShared())
    instruction.fields.uniform = true;
}

static StringRef describe(OperandKind kind) {
  static constexpr StringLiteral names[] = {
      "absent",       "a register",          "a const",
      "an immediate", "a relative register", "a relative const"};
  return names[unsigned(kind)];
}

static StringRef modifierName(Member member) {
  switch (member) {
  case Member::Neg:
    return "(neg)";
  case Member::Abs:
    return "(abs)";
  case Member::Invert:
    return "'!'";
  case Member::Advance:
    return "(r)";
  default:
    return "(last)";
  }
}

namespace {
#include "ISA/Layouts.inc"

/// Calls `visit<I>()` for the `Count` numbers from `First`, while it is true.
template <size_t First, size_t Count>
bool forAll(auto visit) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return (visit.template operator()<First + I>() && ...);
  }(std::make_index_sequence<Count>());
}

class Encoder {
public:
  Encoder(const Instruction &instruction, unsigned generation)
      : parts{instruction, generation} {
    canonicalize(parts);
  }

  Expected<uint64_t> run() {
    const OpcodeInfo &info = parts.instruction.info();
    const Layout &layout = layoutOf(parts.instruction.opcode);
    if (!layout.existsIn(parts.generation))
      problem = formatv("a{0}xx has no such instruction", parts.generation);
    else if (writeOpcode() && checkLeftovers())
      return word | layout.value;
    return createStringError(info.mnemonic + ": " + problem);
  }

private:
  bool writeOpcode() {
    static constexpr auto writers = []<size_t... I>(std::index_sequence<I...>) {
      return std::array{&Encoder::write<opcodeLayouts[I].firstItem,
                                        opcodeLayouts[I].numItems>...};
    }(std::make_index_sequence<numOpcodes>());
    return (this->*writers[unsigned(parts.instruction.opcode)])();
  }

  template <size_t First, size_t Count>
  bool write() {
    return forAll<First, Count>([&]<size_t I>() {
      constexpr const LayoutItem &item = layoutItems[I];
      if constexpr (item.action == Action::OneOf)
        return writeCase<item.argument, item.count>();
      else
        return write(item);
    });
  }

  template <size_t First, size_t Count>
  bool writeCase() {
    bool isWritten = false;
    bool hasNoCase = forAll<First, Count>([&]<size_t I>() {
      constexpr const Layout &layout = layoutCases[I];
      if (!layout.existsIn(parts.generation) ||
          !forAll<layout.firstItem, layout.numTests>(
              [&]<size_t Test>() { return passes(layoutItems[Test]); }))
        return true;
      word |= layout.value;
      isWritten = write<layout.firstItem, layout.numItems>();
      return false;
    });
    return hasNoCase ? refuseAll({layoutCases + First, Count}) : isWritten;
  }

  [[gnu::always_inline]] bool passes(const LayoutItem &test) const {
    return parts.get(test.part) == test.argument;
  }

  [[gnu::always_inline]] bool write(const LayoutItem &item) {
    if (item.action == Action::Size)
      return checkSize(item.part, SizeRule(item.argument));
    markUsed(item.part);
    if (item.action == Action::Is)
      return passes(item) || refuse(item.part);
    std::optional<uint32_t> code = codeFor(item, parts.get(item.part));
    if (!code)
      return refuseValue(item);

    uint64_t bits = item.position.scatter(*code);
    uint64_t mask = item.position.mask();
    if ((word ^ bits) & mask & written)
      return refuse(item.part, "must be the destination's register");
    word |= bits;
    written |= mask;
    return true;
  }

  [[gnu::always_inline]] static std::optional<uint32_t>
  codeFor(const LayoutItem &item, int32_t value) {
    unsigned width = item.position.width();
    if (item.action == Action::Index) {
      ArrayRef<int32_t> values = valuesOf(item);
      const int32_t *found = find(values, value);
      if (value == -1 || found == values.end())
        return std::nullopt;
      return found - values.begin();
    }
    uint32_t code = uint32_t(value) - uint32_t(item.argument);
    if (item.action == Action::Signed ? isIntN(width, value)
                                      : isUIntN(width, code))
      return code;
    return std::nullopt;
  }

  /// The case that gets furthest says best what is wrong.
  [[gnu::cold]] bool refuseAll(ArrayRef<Layout> cases) {
    const LayoutItem *blamed = nullptr;
    ptrdiff_t mostPassed = -1;
    for (const Layout &layout : cases) {
      if (!layout.existsIn(parts.generation))
        continue;
      ArrayRef<LayoutItem> tests = itemsOf(layout).take_front(layout.numTests);
      const LayoutItem *test = find_if_not(
          tests, [&](const LayoutItem &each) { return passes(each); });
      if (test - tests.begin() > mostPassed) {
        mostPassed = test - tests.begin();
        blamed = test;
      }
    }
    assert(blamed && "no case exists in this generation");
    return refuse(blamed->part);
  }

  bool checkSize(Part part, SizeRule rule) {
    const Operand &operand = parts.operand(part.index);
    if (operand.half == parts.isHalfBy(rule) || operand.isImmediate() ||
        operand.isAddress() || operand.isPredicate() || operand.isDiscard())
      return true;
    return refuse(part,
                  operand.half ? "must be full-size" : "must be half-size");
  }

  void markUsed(Part part) {
    if (part.member == Member::Field)
      usedFields |= maskOf(Field(part.index));
    else if (part.isOfOperand())
      usedMembers[part.index] |= bit(part.member);
  }

  static unsigned bit(Member member) { return 1U << unsigned(member); }

  bool checkLeftovers() {
    if (FieldMask left = parts.instruction.fields.changed() & ~usedFields)
      return refuse({Member::Field, uint8_t(countr_zero(left))});
    for (uint8_t index = 0; index < numOperands; ++index) {
      const Operand &operand = parts.operand(index);
      if (operand.isNone())
        continue;
      unsigned present = bit(Member::Kind) | operand.neg * bit(Member::Neg) |
                         operand.abs * bit(Member::Abs) |
                         operand.invert * bit(Member::Invert) |
                         operand.advance * bit(Member::Advance) |
                         operand.last * bit(Member::Last);
      if (unsigned left = present & ~usedMembers[index])
        return refuse({Member(countr_zero(left)), index});
    }
    return true;
  }

  std::string nameOf(Part part) const {
    static constexpr StringLiteral roles[] = {"",
                                              "",
                                              "address",
                                              "index",
                                              "offset",
                                              "data",
                                              "parameters",
                                              "descriptor",
                                              "sampler",
                                              "const offset",
                                              "a1.x operand"};
    if (part.member == Member::Field)
      return ("'" + info(Field(part.index)).name + "'").str();
    if (part.index < maxDsts)
      return part.index ? "destination " + utostr(part.index + 1)
                        : "the destination";
    unsigned slot = part.index - maxDsts;
    StringRef role = roles[unsigned(parts.instruction.info().srcs[slot].role)];
    return role.empty() ? "source " + utostr(slot + 1) : ("the " + role).str();
  }

  bool fail(const Twine &message) {
    problem = message.str();
    return false;
  }

  [[gnu::cold]] bool refuse(Part part, StringRef demand) {
    return fail(nameOf(part) + " " + demand);
  }

  /// Explains that `part` cannot be what it is.
  [[gnu::cold]] bool refuse(Part part) {
    int32_t value = parts.get(part);
    bool repeats = parts.instruction.fields.repeat;
    switch (part.member) {
    case Member::HalfSources:
      return fail(Twine("the sources must be ") + (value ? "full" : "half") +
                  "-size");
    case Member::Field: {
      const FieldInfo &field = info(Field(part.index));
      if (!parts.instruction.info().has(field.field))
        return fail("the instruction has no " + nameOf(part));
      if (field.field == Field::Nops && repeats)
        return fail("(nopN) cannot be combined with (rptN)");
      return fail(nameOf(part) + " cannot be " +
                  (size_t(value) < field.valueNames.size()
                       ? field.valueNames[value].str()
                       : itostr(value)) +
                  " here");
    }
    case Member::Kind:
      return fail(nameOf(part) + " cannot be " + describe(OperandKind(value)));
    case Member::Value:
      return fail(nameOf(part) + " cannot be " +
                  (parts.operand(part.index).isRegister() ? registerName(value)
                                                          : itostr(value)));
    default:
      return fail(nameOf(part) + " cannot have " + modifierName(part.member) +
                  (part.member == Member::Advance && !repeats
                       ? " without a repeat"
                       : ""));
    }
  }

  [[gnu::cold]] bool refuseValue(const LayoutItem &item) {
    bool isValue = item.part.member == Member::Value;
    if (isValue && item.action == Action::Index)
      return fail(nameOf(item.part) + " is not in the table of float " +
                  "immediates; put it in a const or a register");
    if (item.action == Action::Index ||
        (isValue ? parts.operand(item.part.index).isRegister()
                 : !info(Field(item.part.index)).valueNames.empty()))
      return refuse(item.part);

    unsigned width = item.position.width();
    bool isSigned = item.action == Action::Signed;
    int64_t min = isSigned ? minIntN(width) : item.argument;
    return fail(formatv("{0} is {1}, but must be from {2} to {3}",
                        nameOf(item.part), parts.get(item.part), min,
                        min + int64_t(maxUIntN(width))));
  }

  Parts parts;
  uint64_t word = 0;
  /// The bits that hold a part so far.
  uint64_t written = 0;
  FieldMask usedFields = 0;
  uint16_t usedMembers[numOperands] = {};
  std::string problem;
};

} // namespace

Expected<uint64_t> adreno::encode(const Instruction &instruction,
                                  unsigned generation) {
  return Encoder(instruction, generation).run();
}

void adreno::writeWords(raw_ostream &os, ArrayRef<uint64_t> words) {
  static_assert(endianness::native == endianness::little);
  os.write(reinterpret_cast<const char *>(words.data()),
           words.size() * sizeof(uint64_t));
}
