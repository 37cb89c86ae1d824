//===- Constants.cpp - The FAU value of a tuple, and a clause's size ------===//
//
// A constant has two words, and a tuple reads one constant. So a tuple with two
// literals fixes both words of one, and tuples with a single literal share what
// is left. The low four bits of the low word are in the tuple and not in the
// constant: the offsets 0, 4, 8 and 12 take one word between them.
//
// The choices are greedy, and are made on sorted lists so that the order of the
// tuples does not matter.
//
//===----------------------------------------------------------------------===//

#include "ConstantPool.h"

using llvm::ArrayRef;

namespace ir3::bifrost {

/// Whether the literals have a zero among them already, or need none.
static bool zeroIsCovered(const FAUUse &use) {
  return !use.zero || llvm::is_contained(use.usedLiterals(), 0u);
}

bool FAUUse::add(Source source, Opcode opcode, Unit unit, unsigned index) {
  FAUUse next = *this;
  switch (source.kind) {
  case Source::Zero:
    if (unit == Unit::FMA && infoOf(opcode).allows(unit, index, Route::Stage))
      return true;
    next.zero = true;
    break;
  case Source::Literal:
    if (llvm::is_contained(usedLiterals(), source.value))
      return true;
    if (numLiterals == 2)
      return false;
    next.literals[next.numLiterals++] = source.value;
    break;
  case Source::Uniform:
  case Source::SpecialWord:
    next.pair = {source.kind, source.value & ~1u};
    if (pair.kind != Source::Ignored && pair != next.pair)
      return false;
    break;
  case Source::Target:
  case Source::Offset:
    if (target.kind != Source::Ignored && target != source)
      return false;
    next.target = source;
    break;
  default:
    return true;
  }

  if (next.pair.kind != Source::Ignored &&
      (next.needsConstant() || (next.zero && !next.pair.constant())))
    return false;
  if (next.needsConstant()) {
    unsigned words = next.numLiterals + !zeroIsCovered(next) +
                     (next.target.kind != Source::Ignored);
    if (words > 2)
      return false;
    if (!zeroIsCovered(next))
      next.literals[next.numLiterals++] = 0;
  }
  *this = next;
  return true;
}

bool FAUUse::add(const Instruction &instruction, Unit unit) {
  FAUUse next = *this;
  if (instruction.opcode == Opcode::ATEST &&
      !next.add(Source::special(Special::AtestDatum), Opcode::ATEST, unit, 0))
    return false;
  for (auto [index, source] : llvm::enumerate(instruction.usedSources()))
    if (!next.add(source, instruction.opcode, unit, index))
      return false;
  *this = next;
  return true;
}

static bool sameLowWord(uint32_t a, uint32_t b) { return a >> 4 == b >> 4; }

std::optional<uint32_t>
ConstantPool::Constant::serve(const FAUUse &tuple) const {
  if (tuple.target.kind != Source::Ignored && !isTarget)
    return std::nullopt;
  std::optional<uint32_t> chosen;
  for (uint32_t literal : tuple.usedLiterals()) {
    if (!isTarget && high == literal)
      continue;
    if (chosen || !low || !sameLowWord(*low, literal))
      return std::nullopt;
    chosen = literal;
  }
  return chosen.value_or(low.value_or(0));
}

uint64_t ConstantPool::Constant::bits() const {
  return uint64_t(high.value_or(0)) << 32 | (low.value_or(0) & ~15u);
}

bool ConstantPool::serves(const FAUUse &tuple) const {
  return llvm::any_of(constants, [&](const Constant &constant) {
    return constant.serve(tuple).has_value();
  });
}

void ConstantPool::addPairs(ArrayRef<FAUUse> tuples) {
  auto gain = [&](const Constant &constant) {
    return llvm::count_if(tuples, [&](const FAUUse &other) {
      return constant.serve(other) && !serves(other);
    });
  };
  for (const FAUUse &tuple : tuples) {
    if (tuple.numLiterals != 2 || serves(tuple))
      continue;
    auto [a, b] = tuple.literals;
    Constant one{a, b}, other{b, a};
    constants.push_back(gain(one) >= gain(other) ? one : other);
  }
}

void ConstantPool::addSingles(ArrayRef<FAUUse> tuples) {
  // Literals that can share a low word get the first pick of those.
  for (bool sharing : {true, false})
    for (const FAUUse &tuple : tuples) {
      if (serves(tuple))
        continue;
      uint32_t literal = tuple.literals[0];
      if (sharing && llvm::none_of(tuples, [&](const FAUUse &other) {
            return other.literals[0] != literal &&
                   sameLowWord(other.literals[0], literal) && !serves(other);
          }))
        continue;
      Constant *room = llvm::find_if(constants, [&](const Constant &constant) {
        return !constant.low || (!sharing && !constant.high);
      });
      if (room == constants.end())
        room = &constants.emplace_back();
      (room->low ? room->high : room->low) = literal;
    }
}

ConstantPool::ConstantPool(ArrayRef<FAUUse> tuples)
    : shape(clauseShape(tuples.size())) {
  llvm::SmallVector<FAUUse, maxTuples> plain;
  for (const FAUUse &tuple : tuples) {
    if (tuple.target.kind != Source::Ignored) {
      severalTargets |= !constants.empty();
      Constant &target = constants.emplace_back(Constant{{}, 0, true});
      if (tuple.numLiterals)
        target.low = tuple.literals[0];
    } else if (tuple.numLiterals) {
      auto &[a, b] = plain.emplace_back(tuple).literals;
      if (tuple.numLiterals == 2 && b < a)
        std::swap(a, b);
    }
  }
  llvm::sort(plain, [](const FAUUse &a, const FAUUse &b) {
    return a.literals < b.literals;
  });
  addPairs(plain);
  addSingles(plain);

  // A target must come first in a quadword, so something else must be constant
  // 0 if that cannot be a target.
  if (!constants.empty() && constants[0].isTarget && shape.holdsConstant &&
      !shape.holdsTarget) {
    if (constants.size() == 1)
      constants.emplace_back();
    std::swap(constants[0], constants[1]);
  }
}

std::optional<unsigned> ConstantPool::quadwords() const {
  if (severalTargets || constants.size() > shape.maxConstants)
    return std::nullopt;
  return shape.quadwords + (constants.size() + !shape.holdsConstant) / 2;
}

void ConstantPool::place(ClauseBits &bits, int offset) {
  unsigned first = shape.holdsConstant;
  constants.resize(first + 2 * (*quadwords() - shape.quadwords));
  for (Constant &constant : constants)
    if (constant.isTarget)
      constant.high = uint32_t(offset) << 4 & 0x0fffffff;
  if (first && constants[0].isTarget)
    bits.firstModifier = targetModifier;

  // The top four bits of the two constants in a quadword give its M.
  for (unsigned i = first; i < constants.size(); i += 2) {
    Constant &a = constants[i], &b = constants[i + 1];
    if (a.isTarget)
      *a.high |= ((b.bits() >> 60) + targetModifier) << 28;
    else if (!isRelative(pairModifier(a.bits(), b.bits())))
      continue;
    else if (!b.high)
      b.high = *a.high & 0xf0000000;
    else
      std::swap(a, b);
  }
  for (const Constant &constant : constants)
    bits.constants.push_back(constant.bits());
}

ConstantUse ConstantPool::find(const FAUUse &tuple) const {
  for (auto [index, constant] : llvm::enumerate(constants))
    if (std::optional<uint32_t> low = constant.serve(tuple))
      return {unsigned(index), *low};
  llvm_unreachable("the tuple is not of this clause");
}

std::optional<unsigned> countQuadwords(ArrayRef<FAUUse> tuples) {
  if (tuples.empty() || tuples.size() > maxTuples)
    return std::nullopt;
  if (llvm::none_of(tuples, std::mem_fn(&FAUUse::needsConstant)))
    return clauseShape(tuples.size()).quadwords;
  std::optional<unsigned> size = ConstantPool(tuples).quadwords();
  // Six tuples may have a sixth constant, but Mesa's disassembler misreads it.
  return tuples.size() == 6 && size == 8u ? std::nullopt : size;
}

} // namespace ir3::bifrost
