//===- Elements.h - Arithmetic on the elements of a word --------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_ELEMENTS_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_ELEMENTS_H

#include "Semantics.h"
#include "llvm/Support/MathExtras.h"

namespace ir3::exec::mali {

/// One element of each source, with zeros above it.
struct Elements {
  const Step &step;
  unsigned bits;
  std::array<uint32_t, maxSources> sources;

  uint32_t operator[](unsigned source) const { return sources[source]; }
  uint32_t ones() const { return ~0u >> (32 - bits); }
  int32_t asSigned(unsigned source) const {
    return llvm::SignExtend32(sources[source], bits);
  }
  /// By the sign of the instruction's type.
  int64_t asInteger(unsigned source) const {
    return step.kind == OpcodeType::Signed ? int64_t(asSigned(source))
                                           : int64_t(sources[source]);
  }
  double asReal(unsigned source) const {
    bool flush = step.header->flush == Flush::Always;
    uint32_t word = sources[source];
    return bits == 16 ? halfToFloat(flush ? flushHalf(word) : word)
                      : asFloat(flush ? flushFull(word) : word);
  }
};

/// The kernel that applies `fn` to each element of each lane.
template <uint32_t (*fn)(const Elements &)>
void eachElement(const Step &step, const Inputs &inputs, Words &result) {
  auto [a, b, c, d] = inputs;
  unsigned bits = step.bits;
  if (bits == 32) {
#pragma GCC unroll 1
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      result[lane] =
          fn({step, 32, {(*a)[lane], (*b)[lane], (*c)[lane], (*d)[lane]}});
    return;
  }
  uint32_t ones = (1u << bits) - 1;
  result = {};
  for (unsigned at = 0; at < 32 * maxLanes; at += bits) {
    auto get = [&](const Words *words) {
      return (*words)[at / 32] >> at % 32 & ones;
    };
    result[at / 32] |=
        (fn({step, bits, {get(a), get(b), get(c), get(d)}}) & ones) << at % 32;
  }
}

/// Rounds, clamps and flushes as the instruction and its clause say.
uint32_t encodeFloat(const Step &step, double exact, unsigned bits);

/// NaN gives the lower bound, and -0 is below +0.
double applyClamp(Clamp clamp, double value);

/// a * b + c for factors of at most single precision, rounded to odd: any
/// later rounding to fewer bits is then that of the exact result.
double multiplyAdd(double a, double b, double c, Round round);

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_ELEMENTS_H
