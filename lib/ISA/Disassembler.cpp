//===- Disassembler.cpp - Words to text -----------------------------------===//

#include "ISA/Assembly.h"

#include "ISA/Encoding.h"
#include "Tables.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace adreno;
using namespace adreno::tables;
using namespace llvm;

static constexpr StringLiteral components = "xyzw";

std::string adreno::registerName(unsigned id, bool half) {
  if (reg::isAddress(id))
    return id == reg::a0 ? "a0.x" : "a1.x";
  std::string name = reg::isPredicate(id)
                         ? "p0"
                         : (half ? "hr" : "r") + std::to_string(id / 4);
  return name + '.' + components[id % 4];
}

/// Six decimals, as Mesa prints, unless that would lose the value.
static void printFloat(raw_ostream &os, uint32_t bits, bool half) {
  const fltSemantics &semantics =
      half ? APFloat::IEEEhalf() : APFloat::IEEEsingle();
  APFloat value(semantics, APInt(32, bits).zextOrTrunc(half ? 16 : 32));
  if (!value.isFinite() || value.bitcastToAPInt() != bits) {
    os << format_hex(bits, 0);
    return;
  }
  SmallString<64> text;
  raw_svector_ostream(text) << format("%f", value.convertToDouble());
  os << (half ? "h(" : "(");
  if (APFloat(semantics, text).bitwiseIsEqual(value))
    os << text;
  else
    os << format("%.9g", value.convertToDouble());
  os << ')';
}

namespace {

class Printer {
public:
  Printer(raw_ostream &os, const Instruction &instruction, unsigned generation)
      : os(os), parts{instruction, generation}, info(instruction.info()),
        fields(parts.instruction.fields) {
    if (showsNopsAsAdvance(info) && fields.nops) {
      parts.instruction.srcs[0].advance = fields.nops & 1;
      parts.instruction.srcs[1].advance = fields.nops & 2;
      fields.nops = 0;
    }
  }

  void print() {
    printFlags();
    for (const Step *step = syntaxOf(parts.instruction.opcode);
         step->kind != StepKind::End;)
      step += printStep(step);
  }

private:
  void printFlags() {
    for (Field flag : {Field::SY, Field::SS, Field::EQ, Field::JP, Field::Sat})
      if (fields.get(flag))
        os << '(' << adreno::info(flag).name << ')';
    if (fields.repeat && parts.instruction.opcode != Opcode::Movmsk)
      os << "(rpt" << unsigned(fields.repeat) << ')';
    if (fields.nops)
      os << "(nop" << unsigned(fields.nops) << ") ";
    if (fields.ul)
      os << "(ul)";
  }

  /// Returns how far on the next step is.
  int32_t printStep(const Step *step) {
    switch (step->kind) {
    case StepKind::Text:
      os << step->text;
      return 1;
    case StepKind::Mnemonic:
      os << info.mnemonic;
      return 1;
    case StepKind::Part:
      if (step->part.member == Member::Field)
        printField(Field(step->part.index), Style(step->value));
      else
        printOperand(parts.operand(step->part.index), Style(step->value));
      return 1;
    case StepKind::Case:
    case StepKind::Optional:
      return caseHolds(step, parts) ? 1 : step->value;
    case StepKind::Test:
      hasShownAdvance |= step->part.member == Member::Advance;
      return 1;
    case StepKind::Jump:
      return step->value;
    default:
      return 1;
    }
  }

  void printField(Field field, Style style) {
    int32_t value = fields.get(field);
    ArrayRef<StringLiteral> names = adreno::info(field).valueNames;
    if (!names.empty()) {
      os << names[value];
    } else if (field == Field::WriteMask) {
      for (unsigned channel = 0; channel < components.size(); ++channel)
        if (value >> channel & 1)
          os << components[channel];
    } else if (style == Style::Lanes) {
      os << 32 * (value + 1);
    } else {
      os << value + (style == Style::PlusTwo ? 2 : 0);
    }
  }

  void printModifiers(const Operand &operand) {
    bool lastIsFirst = info.category != 3;
    if (operand.last && lastIsFirst)
      os << "(last)";
    if (operand.abs || operand.neg)
      os << '(' << (operand.abs ? "abs" : "") << (operand.neg ? "neg" : "")
         << ')';
    // Mesa shows mova's (r) twice, unless the source is an immediate.
    if (operand.advance && !(operand.isImmediate() && hasShownAdvance))
      os << "(r)";
    if (operand.last && !lastIsFirst)
      os << "(last)";
    if (operand.invert)
      os << '!';
  }

  void printOperand(const Operand &operand, Style style) {
    if (style == Style::Addend) {
      if (operand.value)
        os << (operand.value > 0 ? "+" : "") << operand.value;
      return;
    }

    printModifiers(operand);
    if (operand.isImmediate())
      return printImmediate(operand);
    if (operand.half && style != Style::Bare)
      os << 'h';
    if (operand.isRelative()) {
      os << (operand.isConst() ? 'c' : 'r') << "<a0.x";
      if (operand.value || info.category == 3)
        os << " + " << operand.value;
      os << '>';
    } else if (operand.isConst()) {
      os << 'c' << operand.value / 4 << '.' << components[operand.value % 4];
    } else if (unsigned(operand.value) == reg::a1 && style != Style::Bare) {
      os << "a0.y";
    } else {
      os << registerName(operand.value);
    }
  }

  void printImmediate(const Operand &operand) {
    uint32_t bits = operand.value;
    if (hasTypedImmediate(info)) {
      if (isFloat(fields.srcType))
        printFloat(os, bits, operand.half);
      else if (isSigned(fields.srcType))
        os << operand.value;
      else if (fields.srcType == Type::U32 && bits > 0x1000)
        os << format_hex(bits, 0);
      else
        os << bits;
    } else if (hasTableImmediate(info)) {
      for (const FloatImmediate &entry : floatImmediates())
        if (bits == (operand.half ? entry.half : entry.full))
          os << (operand.half ? "h(" : "(") << entry.name << ')';
    } else if (operand.half && info.category == 2) {
      os << "h(" << operand.value << ')';
    } else {
      os << operand.value;
    }
  }

  raw_ostream &os;
  Parts parts;
  const OpcodeInfo &info;
  Fields &fields;
  bool hasShownAdvance = false;
};

} // namespace

void adreno::disassemble(raw_ostream &os, uint64_t word, unsigned generation) {
  if (std::optional<Instruction> instruction = decode(word, generation))
    Printer(os, *instruction, generation).print();
  else
    os << "raw " << format_hex(word, 18, /*Upper=*/true);
}

std::string adreno::disassemble(uint64_t word, unsigned generation) {
  std::string text;
  raw_string_ostream os(text);
  disassemble(os, word, generation);
  return text;
}

void adreno::disassembleAll(raw_ostream &os, ArrayRef<uint64_t> words,
                            unsigned generation) {
  for (uint64_t word : words) {
    disassemble(os, word, generation);
    os << '\n';
  }
}
