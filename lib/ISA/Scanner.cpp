//===- Scanner.cpp - The words and operands of one line of assembly -------===//

#include "Scanner.h"

#include "Tables.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

using namespace adreno;
using namespace llvm;

static bool isWordCharacter(char c) { return isAlnum(c) || c == '_'; }

bool Scanner::literal(StringRef text) {
  for (char c : text) {
    if (c == ' ') {
      // Only two words need a space between them.
      if (!rest.empty() && isWordCharacter(rest[0]) &&
          isWordCharacter(rest.data()[-1]))
        return false;
      skipSpace();
      continue;
    }
    if (!isWordCharacter(c) && c != '.')
      skipSpace();
    if (!rest.starts_with(c))
      return false;
    rest = rest.drop_front();
    if (StringRef("([<+").contains(c))
      skipSpace();
  }
  return true;
}

/// Like `literal`, but stays where it is on failure.
bool Scanner::accept(StringRef text) {
  Scanner copy = *this;
  if (!copy.literal(text))
    return false;
  *this = copy;
  return true;
}

StringRef Scanner::word() {
  StringRef text = rest.take_while(isWordCharacter);
  rest = rest.drop_front(text.size());
  return text;
}

std::optional<int32_t> Scanner::integer() {
  bool negative = accept("-");
  skipSpace();
  uint32_t value = 0;
  unsigned radix = rest.consume_front_insensitive("0x") ? 16 : 10;
  if (rest.consumeInteger(radix, value) || (negative && value > 0x80000000))
    return std::nullopt;
  return int32_t(negative ? -value : value);
}

std::optional<int32_t> Scanner::addend() {
  if (accept("+") || rest.ltrim().starts_with("-"))
    return integer();
  return 0;
}

void Scanner::modifiers(Operand &operand) {
  while (true) {
    if (accept("(neg)"))
      operand.neg = true;
    else if (accept("(abs)"))
      operand.abs = true;
    else if (accept("(absneg)"))
      operand.abs = operand.neg = true;
    else if (accept("(r)"))
      operand.advance = true;
    else if (accept("(last)"))
      operand.last = true;
    else if (accept("!"))
      operand.invert = true;
    else
      return skipSpace();
  }
}

/// A register or a const, direct or relative.
bool Scanner::location(Operand &operand) {
  char file = rest.front();
  rest = rest.drop_front();
  if ((file == 'r' || file == 'c') && accept("<a0.x")) {
    operand.kind = file == 'r' ? OperandKind::RelativeRegister
                               : OperandKind::RelativeConst;
    std::optional<int32_t> offset = addend();
    operand.value = offset.value_or(0);
    return offset && accept(">");
  }

  uint16_t number = 0;
  if (rest.consumeInteger(10, number) || !rest.consume_front("."))
    return false;
  StringRef name = word();
  size_t component = StringRef("xyzw").find(name);
  if (name.size() != 1 || component == StringRef::npos)
    return false;

  operand.kind = file == 'c' ? OperandKind::Const : OperandKind::Register;
  switch (file) {
  case 'a':
    operand.value = int32_t(reg::a0 + number + component);
    return reg::isAddress(operand.value);
  case 'p':
    operand.value = int32_t(reg::p0 + component);
    return number == 0;
  default:
    operand.value = int32_t(4 * number + component);
    return number < (file == 'c' ? reg::numConsts / 4 : 64);
  }
}

std::optional<int32_t> Scanner::floatBits(bool half) {
  StringRef text = rest.take_while(
      [](char c) { return isAlnum(c) || StringRef("+-.").contains(c); });
  rest = rest.drop_front(text.size());
  APFloat value(half ? APFloat::IEEEhalf() : APFloat::IEEEsingle());
  std::optional<APFloat::opStatus> status = expectedToOptional(
      value.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status || (*status & APFloat::opOverflow))
    return std::nullopt;
  return int32_t(value.bitcastToAPInt().getZExtValue());
}

std::optional<int32_t> Scanner::immediate(const Instruction &instruction) {
  bool bracketed = accept("(");
  auto close = [&](std::optional<int32_t> value) {
    return !bracketed || accept(")") ? value : std::nullopt;
  };

  if (tables::hasTableImmediate(instruction.info())) {
    for (const tables::FloatImmediate &entry : tables::floatImmediates())
      if (bracketed && accept((entry.name + ")").str()))
        return entry.full;
    return close(floatBits(/*half=*/false));
  }

  if (tables::hasTypedImmediate(instruction.info())) {
    // A bare integer gives the bits, even of a float.
    Type type = instruction.fields.srcType;
    StringRef digits = rest.ltrim('-');
    if (digits.drop_while(isDigit).starts_with(".") ||
        (bracketed && isFloat(type) && !digits.starts_with("0x")))
      return close(floatBits(isHalf(type)));
  }
  return close(integer());
}

std::optional<Operand> Scanner::operand(const Instruction &instruction) {
  Operand result;
  modifiers(result);
  // Mesa's assembler also spells the modifiers -r0.x and |r0.x|.
  if (rest.size() > 1 && rest[0] == '-' && StringRef("hrc|").contains(rest[1]))
    result.neg = rest.consume_front("-");
  bool barred = rest.consume_front("|");
  result.abs |= barred;
  result.half = rest.consume_front("h");

  if (!rest.empty() && StringRef("rcap").contains(rest[0])) {
    if (!location(result) || (barred && !accept("|")))
      return std::nullopt;
    return result;
  }

  std::optional<int32_t> value = immediate(instruction);
  if (!value || barred)
    return std::nullopt;
  result.kind = OperandKind::Immediate;
  result.value = *value;
  return result;
}
