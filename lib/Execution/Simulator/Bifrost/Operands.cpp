//===- Operands.cpp - Read sources, and write results ---------------------===//

#include "Semantics.h"
#include "Warp.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

static uint32_t widen(uint32_t part, unsigned bits,
                      Operand::Widening widening) {
  switch (widening) {
  case Operand::Zeros:
    return part;
  case Operand::Sign:
    return SignExtend32(part, bits);
  default:
    return asBits(
        halfToFloat(widening == Operand::Float ? part : flushHalf(part)));
  }
}

static void applySwizzle(const Operand &operand, const Value &value,
                         Value &result) {
  auto [bits, count, from] = operand.swizzle;
  unsigned share = 32 / count;
  uint32_t partMask = maskTrailingOnes<uint32_t>(bits);
  uint32_t shareMask = maskTrailingOnes<uint32_t>(share);
  result.bits = {};
  result.undefined = 0;
  for (unsigned index = 0; index < count; ++index) {
    for (unsigned lane = 0; lane < maxLanes; ++lane) {
      uint32_t part = value[lane] >> from[index] * bits & partMask;
      if (share > bits)
        part = widen(part, bits, operand.widening) & shareMask;
      result[lane] |= part << index * share;
    }
    ByteMask missing = value.undefined >> from[index] * bits & partMask;
    if (share > bits && operand.widening != Operand::Zeros)
      missing = bytesOf(lanesOf(missing), 0, share / 8);
    result.undefined |= missing << index * share;
  }
}

void Warp::readSlowly(const Operand &operand, const Value &value,
                      Value &result) const {
  result = value;
  if (operand.swizzle.bits != 32)
    applySwizzle(operand, value, result);
  for (uint32_t &word : result.bits)
    word = (word & operand.andMask) ^ operand.xorMask;
  result.undefined &= bytesOf(active);
  if (result.origin.instruction == theReader)
    result.origin.instruction = pc;
}

void Warp::store(unsigned reg, const Value &value) {
  Value &to = values[reg];
  tracedWrites |= registerRun(reg, 1);
  // A lane that is not parked has ended, or never began.
  if (parked.empty()) {
    to = value;
    return;
  }
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    to[lane] = hasLane(active, lane) ? value[lane] : to[lane];
  to.undefined &= ~bytesOf(active);
  to.inherit(value, bytesOf(active));
}

void Warp::forget(uint64_t registers, const char *reason) {
  forEachLane(registers, [&](unsigned reg) {
    undefine(values[reg], bytesOf(active), reason);
  });
}

bool Warp::claimRegisters(unsigned first, unsigned count) {
  if (first + count > numRegisters)
    fail("its staging registers run past r63");
  else if (entry->registers == 32 &&
           registerRun(first, count) & ~halfRegisterFile)
    fail("its staging registers are not among the 32 that the record declares");
  return !hasFailed();
}

Run Warp::readStaging(const Step &step, unsigned count, unsigned skip) {
  unsigned first = step.header->staging + skip;
  Run run(count, splat(0));
  if (!count || !claimRegisters(first, count))
    return run;
  footprint.reads |= registerRun(first, count);
  for (auto [index, value] : enumerate(run))
    readSlowly({}, values[first + index], value);
  return run;
}

void Warp::writeStaging(const Step &step, ArrayRef<Value> run) {
  writeStagingAt(step.header->staging, run);
}

void Warp::writeStagingAt(unsigned first, ArrayRef<Value> run) {
  if (!claimRegisters(first, run.size()))
    return;
  footprint.writes |= registerRun(first, run.size());
  for (auto [index, value] : enumerate(run))
    store(first + index, value);
}

/// Every byte of each element that has one in `bytes`.
static ByteMask fillElements(ByteMask bytes, unsigned bits) {
  if (bits == 32)
    return bytesOf(lanesOf(bytes));
  return bits == 8 ? bytes : ((bytes | bytes >> 8) & 0x00ff00ff) * 0x101;
}

/// The bytes of the result that depend on undefined bytes of the exact sources.
/// They are found by trial: with those bytes clear, then set in one source at a
/// time, and then set in all.
static ByteMask probe(const Step &step, ArrayRef<const Value *> sources,
                      Inputs inputs, unsigned suspects) {
  std::array<Words, maxSources> trial;
  auto evaluate = [&](unsigned set) {
    forEachLane(suspects, [&](unsigned index) {
      for (unsigned lane = 0; lane < maxLanes; ++lane) {
        uint32_t word = (*sources[index])[lane];
        uint32_t unknown = bitsOf(sources[index]->undefined, lane);
        trial[index][lane] =
            set >> index & 1 ? word | unknown : word & ~unknown;
      }
      inputs[index] = &trial[index];
    });
    Words result;
    step.kernel(step, inputs, result);
    return result;
  };

  Words first = evaluate(0);
  ByteMask changed = 0;
  auto compareWith = [&](unsigned set) {
    Words other = evaluate(set);
    for (unsigned bit = 0; bit < 32; ++bit)
      if ((first[bit % 8] ^ other[bit % 8]) >> (bit & ~7u) & 0xff)
        changed |= 1u << bit;
  };
  compareWith(suspects);
  forEachLane(suspects, [&](unsigned index) {
    // Sources that read the same value change together.
    unsigned same = filterLanes(suspects, [&](unsigned other) {
      return step.operands[other] == step.operands[index];
    });
    if (same != suspects)
      compareWith(same);
  });
  return changed;
}

static void findUndefined(const Step &step, ArrayRef<const Value *> sources,
                          const Inputs &inputs, Value &result) {
  unsigned suspects = 0;
  for (auto [index, source] : enumerate(sources))
    if (source->undefined && step.exactSources >> index & 1)
      suspects |= 1u << index;
  if (suspects)
    result.undefine(probe(step, sources, inputs, suspects),
                    sources[std::countr_zero(suspects)]->origin);
  for (auto [index, source] : enumerate(sources))
    if (source->undefined && !(step.exactSources >> index & 1))
      result.undefine(fillElements(source->undefined, step.bits),
                      source->origin);
}

void mali::executeKernel(Warp &warp, const Step &step) {
  static constexpr Words zeros = {};
  std::array<Value, maxSources> scratch;
  std::array<const Value *, maxSources> sources;
  Inputs inputs = {&zeros, &zeros, &zeros, &zeros};
  ByteMask undefined = 0;
  for (unsigned index = 0; index < step.numOperands; ++index) {
    sources[index] = &warp.read(step.operands[index], scratch[index]);
    inputs[index] = &sources[index]->bits;
    undefined |= sources[index]->undefined;
  }
  Value &result = warp.getResult(step);
  step.kernel(step, inputs, result.bits);
  result.undefined = 0;
  if (undefined)
    findUndefined(step, {sources.data(), step.numOperands}, inputs, result);
}
