//===- Results.cpp - Compare a buffer with what is expected ---------------===//

#include "Execution/Kernel/Case.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>
#include <cstring>

using namespace ir3::exec::kernel;
using namespace llvm;

static const fltSemantics &getSemantics(const ElementType &type) {
  return type.bytes == 2 ? APFloat::IEEEhalf() : APFloat::IEEEsingle();
}

uint64_t ElementType::load(const uint8_t *at) const {
  uint64_t bits = 0;
  std::memcpy(&bits, at, bytes);
  return bits;
}

double ElementType::toDouble(uint64_t bits) const {
  return APFloat(getSemantics(*this), APInt(8 * bytes, bits)).convertToDouble();
}

std::string ElementType::toString(uint64_t bits) const {
  if (!isFloat)
    return isSigned ? itostr(SignExtend64(bits, 8 * bytes)) : utostr(bits);
  std::string text;
  raw_string_ostream(text) << format("%.9g", toDouble(bits));
  return text;
}

static bool matches(const Argument &argument, uint64_t expected,
                    uint64_t actual) {
  const ElementType &type = argument.type;
  if (expected == actual)
    return true;
  if (!type.isFloat) {
    // Flipping the sign orders signed numbers as unsigned ones.
    uint64_t sign = uint64_t(type.isSigned) << (8 * type.bytes - 1);
    return double(AbsoluteDifference(expected ^ sign, actual ^ sign)) <=
           std::max(argument.absolute, argument.ulp);
  }
  double wanted = type.toDouble(expected), got = type.toDouble(actual);
  if (!std::isfinite(wanted) || !std::isfinite(got))
    return std::isnan(wanted) && std::isnan(got);
  int least = APFloat::semanticsMinExponent(getSemantics(type));
  int exponent = wanted == 0 ? least : std::max(std::ilogb(wanted), least);
  int precision = APFloat::semanticsPrecision(getSemantics(type));
  return std::abs(got - wanted) <=
         std::max(argument.absolute,
                  std::ldexp(argument.ulp, exponent + 1 - precision));
}

Error ir3::exec::kernel::checkResult(const Argument &argument,
                                     ArrayRef<uint8_t> actual) {
  const ElementType &type = argument.type;
  size_t count = argument.expect.size() / type.bytes, wrong = 0;
  std::string first;
  for (size_t index = 0; index < count; ++index) {
    uint64_t wanted = type.load(&argument.expect[index * type.bytes]);
    uint64_t got = type.load(&actual[index * type.bytes]);
    if ((argument.width == 3 && index % 4 == 3) ||
        matches(argument, wanted, got) || wrong++)
      continue;
    first = "at index " + utostr(index) + ": expected " +
            type.toString(wanted) + ", actual " + type.toString(got);
  }
  if (!wrong)
    return Error::success();
  return createStringError(first + "; " + Twine(wrong) + " of " + Twine(count) +
                           " values differ");
}
