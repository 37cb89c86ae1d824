//===- Ports.cpp - The register block of a tuple --------------------------===//

#include "Ports.h"

using llvm::createStringError;

namespace ir3::bifrost {
namespace {
/// What ports 2 and 3 do. With two writes, port 2 has the FMA unit's.
struct Mode {
  uint8_t number;
  bool reads;
  Destination::Part fma, add;
};
} // namespace

static constexpr Destination::Part no = Destination::None,
                                   all = Destination::Whole,
                                   lo = Destination::LowHalf,
                                   hi = Destination::HighHalf;

// Four bits hold a mode. In the first block they are its bits 0-2 and 4.
// Elsewhere they are bits 0-3, and bit 4 is whether both ports name the same
// register. The usual modes come first.
static constexpr Mode modes[] = {
    {17, false, all, no}, {21, false, no, all}, {15, false, all, all},
    {16, false, no, no},  {27, false, no, no},  {3, true, all, no},
    {6, true, no, all},   {20, true, no, no},   {1, true, lo, no},
    {2, true, hi, no},    {4, true, no, lo},    {5, true, no, hi},
    {7, false, lo, lo},   {8, false, lo, hi},   {9, false, lo, all},
    {10, false, hi, lo},  {11, false, hi, hi},  {12, false, hi, all},
    {13, false, all, lo}, {14, false, all, hi}, {18, false, lo, no},
    {19, false, hi, no},  {22, false, no, lo},  {23, false, no, hi},
    {24, false, lo, hi},  {26, false, hi, lo}};

static bool isPossible(unsigned mode, bool first, bool sameRegister) {
  // The hardware wants a lone register in both fields of the first block too.
  if (first)
    return !(mode & 8) && (mode <= 16 || sameRegister);
  return mode != 16 && sameRegister == (mode >= 16);
}

llvm::Expected<Ports> assignPorts(const Tuple &tuple, const Tuple &previous,
                                  bool first) {
  uint64_t read = 0, notPort2 = 0;
  for (Unit unit : bothUnits)
    for (auto [index, source] : llvm::enumerate(tuple[unit].usedSources())) {
      if (source.kind != Source::Register)
        continue;
      read |= 1ull << source.value;
      if (!tuple[unit].info().allows(unit, index, Route::Port2))
        notPort2 |= 1ull << source.value;
    }

  Ports ports;
  ports.writes = {previous.fma.dest, previous.add.dest};
  unsigned numReads = llvm::popcount(read);
  if (numReads > 3)
    return createStringError("the tuple reads more than three registers");
  if (numReads == 3) {
    for (Destination write : ports.writes)
      if (write && !first)
        notPort2 |= 1ull << write.number;
    uint64_t candidates = read & ~notPort2;
    if (!candidates)
      return createStringError(
          "port 2 cannot read any of the tuple's three registers");
    ports.reads[2] = llvm::countr_zero(candidates);
    read ^= 1ull << *ports.reads[2];
  }
  for (unsigned port = 0; read; read &= read - 1)
    ports.reads[port++] = llvm::countr_zero(read);
  return ports;
}

llvm::Expected<uint64_t> packPorts(const Ports &ports, bool first) {
  auto [fma, add] = ports.writes;
  auto [read0, read1, read2] = ports.reads;
  if (fma && add && read2)
    return createStringError("the tuple reads three registers while the one "
                             "before writes two");
  uint64_t reg3 = add ? add.number : fma ? fma.number : read2.value_or(0);
  uint64_t reg2 = fma && add ? fma.number : read2.value_or(reg3);
  const Mode *mode = llvm::find_if(modes, [&](const Mode &mode) {
    return mode.reads == read2.has_value() && mode.fma == fma.part &&
           mode.add == add.part && isPossible(mode.number, first, reg2 == reg3);
  });
  if (mode == std::end(modes))
    return createStringError(
        first ? "the last tuple of the clause writes two registers"
              : "both units of the tuple before write the same register");
  uint64_t control =
      first ? (mode->number & 7) | (mode->number >> 4 << 3) : mode->number & 15;

  // Port 0 has five bits. Beside port 1, their order gives it a sixth; alone,
  // it borrows one, and the control bits move there too.
  uint64_t reg0 = read0.value_or(0), reg1 = read1.value_or(0);
  if (!read1) {
    reg1 = std::exchange(control, 0) << 2 | !read0 << 1 | reg0 >> 5;
    reg0 &= 31;
  } else if (reg0 > 31) {
    reg0 = 63 - reg0;
    reg1 = 63 - reg1;
  }
  return ports.fau | reg3 << 8 | reg2 << 14 | reg0 << 20 | reg1 << 25 |
         control << 31;
}

llvm::Expected<Ports> unpackPorts(uint64_t bits, bool first) {
  uint8_t reg3 = bits >> 8 & 63, reg2 = bits >> 14 & 63, reg0 = bits >> 20 & 31,
          reg1 = bits >> 25 & 63, control = bits >> 31 & 15;
  Ports ports;
  ports.fau = bits;
  if (control) {
    ports.reads[0] = reg0 <= reg1 ? reg0 : 63 - reg0;
    ports.reads[1] = reg0 <= reg1 ? reg1 : 63 - reg1;
  } else {
    if (!(reg1 & 2))
      ports.reads[0] = reg0 | (reg1 & 1) << 5;
    control = reg1 >> 2;
  }

  unsigned number = first ? (control & 7) | (control >> 3 << 4)
                          : control | (reg2 == reg3) << 4;
  const Mode *mode = llvm::find_if(
      modes, [&](const Mode &mode) { return mode.number == number; });
  if (mode == std::end(modes) || !isPossible(number, first, reg2 == reg3))
    return createStringError("the register block has a reserved mode");
  if (mode->reads)
    ports.reads[2] = reg2;
  if (mode->fma)
    ports.writes[0] = {mode->fma, mode->add ? reg2 : reg3};
  if (mode->add)
    ports.writes[1] = {mode->add, reg3};
  return ports;
}

} // namespace ir3::bifrost
