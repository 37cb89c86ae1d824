//===- Atomics.cpp - Atomics from compare-and-exchange --------------------===//
//
// Ensures: atomics work on integers. Where 64-bit arithmetic is split, those of
//          64 bits only exchange.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

/// The op that gives the new contents, unless they are simply exchanged.
static std::optional<Opcode> getUpdate(AtomicKind kind) {
  using K = AtomicKind;
  using enum Opcode;
  constexpr std::pair<AtomicKind, Opcode> combiners[] = {
      {K::Add, IAdd},  {K::Smin, IMin}, {K::Umin, UMin}, {K::Smax, IMax},
      {K::Umax, UMax}, {K::And, IAnd},  {K::Or, IOr},    {K::Xor, IXor},
      {K::Fadd, FAdd}, {K::Fmin, FMin}, {K::Fmax, FMax}};
  for (auto [known, opcode] : combiners)
    if (known == kind)
      return opcode;
  return std::nullopt;
}

/// Guesses that memory holds zero, and learns better from each failed exchange.
template <typename OpT>
static Value expandToExchange(Builder &b, OpT op) {
  Type type = op.getType(), bits = getIntLike(type, getBitWidth(type));
  auto exchange = [&](Value value, Value expected) -> Value {
    OpT copy = cloneAs(b, op, bits);
    copy.getValueMutable().set(value);
    if (expected) {
      copy.setKind(AtomicKind::CompareExchange);
      copy.getComparatorMutable().assign(expected);
    }
    return copy;
  };
  std::optional<Opcode> combiner = getUpdate(op.getKind());
  if (!combiner) {
    Value value = b.asInt(op.getValue()), expected = op.getComparator();
    return b.bitcast(exchange(value, expected ? b.asInt(expected) : Value()),
                     type);
  }

  bool hasHelpers = getShaderInfo(op).stage == Stage::Fragment;
  auto attempt = [&](ValueRange carried) {
    Value updated =
        b.alu(*combiner, {b.bitcast(carried[0], type), op.getValue()});
    Value old = exchange(b.asInt(updated), carried[0]);
    Value done = b.ieq(old, carried[0]);
    // A helper's exchange never succeeds.
    if (hasHelpers)
      done = b.ior(done,
                   b.systemValue(SystemValue::HelperInvocation, b.getI1Type()));
    breakIf(b, done, old);
    return SmallVector<Value>{old};
  };
  return b.bitcast(buildLoop(b, bits, b.constant(bits, 0), attempt), type);
}

void nir::populateAtomicPatterns(RewritePatternSet &patterns, bool splitInt64) {
  auto isMissing = [=](auto op) {
    return isFloatLike(op.getType()) ||
           (splitInt64 && getBitWidth(op.getType()) == 64 &&
            getUpdate(op.getKind()));
  };
  addExpansion<AtomicOp>(patterns, "expand-to-exchange", isMissing,
                         expandToExchange<AtomicOp>);
  addExpansion<ImageAtomicOp>(patterns, "expand-to-exchange", isMissing,
                              expandToExchange<ImageAtomicOp>);
}
