//===- Pressure.cpp - Which VGPRs are live in a listing -------------------===//
//
// Backward dataflow over the registers that each instruction's text names. The
// first operand is the result, except in the kinds of instruction listed here.
// An array that is indexed through `m0` counts only as the register named.
//
//===----------------------------------------------------------------------===//

#include "Object.h"

#include "Target/Report/Report.h"

#include "llvm/ADT/Sequence.h"

#include <bitset>

using namespace llvm;
using namespace ir3;

using Registers = std::bitset<256>;

namespace {
struct Access {
  Registers reads, writes;
  /// It turns off some lanes, as an `if` does; it sets the lanes in any way.
  bool masksLanes = false, setsLanes = false;
};
} // namespace

/// Those of `v7`, `v[4:7]`, `-|v2|` or `[v0, v3]`.
static Registers findRegisters(StringRef text) {
  Registers registers;
  while (!(text = text.drop_until(isAlpha)).empty()) {
    StringRef word =
        text.take_while([](char c) { return isAlnum(c) || c == '_'; });
    text = text.drop_front(word.size());
    unsigned first = 0, last = 0;
    if (word.consume_front("v") && to_integer(word, first, 10))
      last = first;
    else if (!word.empty() || !text.consume_front("[") ||
             text.consumeInteger(10, first) || !text.consume_front(":") ||
             text.consumeInteger(10, last))
      continue;
    for (; first <= last && first < registers.size(); ++first)
      registers.set(first);
  }
  return registers;
}

static bool containsAny(StringRef text, ArrayRef<StringRef> parts) {
  return any_of(parts, [&](StringRef part) { return text.contains(part); });
}

static bool hasResult(StringRef mnemonic, StringRef operands) {
  if (mnemonic.contains("atomic"))
    return containsAny(operands, {" glc", " sc0"});
  if (mnemonic.starts_with("ds_"))
    return containsAny(mnemonic, {"read", "load", "rtn", "permute", "swizzle"});
  return !mnemonic.contains("store") && !mnemonic.starts_with("v_cmp");
}

/// Whether the result is also an input, or is written only in part.
static bool readsResult(StringRef mnemonic, StringRef operands) {
  return containsAny(mnemonic,
                     {"mac_", "v_dot2c", "v_dot2acc", "v_dot4c", "mixhi",
                      "d16_hi", "v_interp_p2_f32", "v_swap", "v_writelane",
                      "buffer_atomic", "image_atomic"}) ||
         operands.contains("UNUSED_PRESERVE");
}

static Access findAccess(StringRef text) {
  Access access;
  // gfx11 may issue two instructions as one.
  for (StringRef part : split(text.split(';').first, "::")) {
    auto [mnemonic, operands] = getToken(part);
    auto [first, others] = operands.split(',');
    access.reads |= findRegisters(others);
    if (!hasResult(mnemonic, operands) || mnemonic == "exp" ||
        readsResult(mnemonic, operands))
      access.reads |= findRegisters(first);
    else
      access.writes |= findRegisters(first);
    access.masksLanes |= containsAny(mnemonic, {"saveexec", "v_cmpx"});
    access.setsLanes |= access.masksLanes || first.ltrim().starts_with("exec");
  }
  return access;
}

void amd::findPressure(report::Description &machine) {
  std::vector<Access> accesses;
  accesses.reserve(machine.code.size());
  for (const report::Instruction &instruction : machine.code)
    accesses.push_back(findAccess(instruction.text));

  std::vector<Registers> liveIn(accesses.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (const report::Block &block : reverse(machine.blocks)) {
      Registers live;
      for (unsigned successor : block.successors)
        live |= liveIn[machine.blocks[successor].begin];
      Registers liveAtJoin = live;
      for (unsigned index : reverse(seq(block.begin, block.end))) {
        const Access &access = accesses[index];
        // A short `if` has no branch, but its other lanes skip it all the same.
        if (access.masksLanes)
          live |= liveAtJoin;
        live = (live & ~access.writes) | access.reads;
        changed |= std::exchange(liveIn[index], live) != live;
        if (access.setsLanes)
          liveAtJoin = live;
      }
    }
  for (auto [instruction, live] : zip_equal(machine.code, liveIn))
    instruction.pressure = double(live.count());
}
