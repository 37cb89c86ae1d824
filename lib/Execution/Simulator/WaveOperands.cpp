//===- WaveOperands.cpp - Read and write a wave's operands ----------------===//

#include "Float.h"
#include "ISA/Assembly.h"
#include "Wave.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

static bool isContiguous(LaneMask mask) {
  return mask && !((mask + (mask & -mask)) & mask);
}

static void broadcast(Value &value, uint32_t bits, LaneMask where) {
  if (isContiguous(where))
    std::fill(&value[firstLane(where)], &value[lastLane(where)] + 1, bits);
  else
    forEachLane(where, [&](unsigned lane) { value[lane] = bits; });
}

static void copyLanes(uint32_t *to, const uint32_t *from, LaneMask where) {
  if (isContiguous(where))
    std::copy(from + firstLane(where), from + lastLane(where) + 1,
              to + firstLane(where));
  else
    forEachLane(where, [&](unsigned lane) { to[lane] = from[lane]; });
}

//===----------------------------------------------------------------------===//
// The register file

void Wave::load(Register reg, Value &value, LaneMask where) const {
  unsigned firstUnit = reg.firstUnit();
  const std::array<uint32_t, maxLanes> &word = words[firstUnit / 2];
  unsigned shift = firstUnit % 2 * 16;
  if (reg.isShared())
    broadcast(value, reg.half ? uint16_t(word[0] >> shift) : word[0], where);
  else if (reg.half)
    forEachLane(where, [&](unsigned lane) {
      value[lane] = uint16_t(word[lane] >> shift);
    });
  else
    copyLanes(value.bits.data(), word.data(), where);

  for (unsigned unit = firstUnit; unit < reg.endUnit(); ++unit)
    if (LaneMask missing = where & ~defined[unit]) {
      // The bits may be those of an earlier wave, which must not show.
      broadcast(value, reg.half ? uint16_t(undefinedBits) : undefinedBits,
                where & ~(defined[firstUnit] | defined[reg.endUnit() - 1]));
      value.undefine(missing, origins[unit].value_or(Origin{
                                  pc, nullptr, uint16_t(reg.id), reg.half}));
    }
}

void Wave::store(Register reg, const Value &value, LaneMask where) {
  if (!where)
    return;
  unsigned firstUnit = reg.firstUnit();
  std::array<uint32_t, maxLanes> &word = words[firstUnit / 2];
  unsigned shift = firstUnit % 2 * 16;
  uint32_t field = reg.half ? 0xffffu << shift : ~0u;
  auto insert = [&](uint32_t &into, uint32_t bits) {
    into = (into & ~field) | (bits << shift & field);
  };

  LaneMask missing = value.undefined & where;
  if (reg.isShared()) {
    insert(word[0], value[firstLane(where)]);
    missing = hasLane(missing, firstLane(where)) ? allLanes : 0;
    where = allLanes;
  } else if (reg.half) {
    forEachLane(where, [&](unsigned lane) { insert(word[lane], value[lane]); });
  } else {
    copyLanes(word.data(), value.bits.data(), where);
  }
  for (unsigned unit = firstUnit; unit < reg.endUnit(); ++unit) {
    defined[unit] = (defined[unit] | where) & ~missing;
    if (missing)
      origins[unit] = value.origin;
  }
}

void Wave::forget(Register reg, LaneMask where, const char *reason) {
  for (unsigned unit = reg.firstUnit(); unit < reg.endUnit(); ++unit) {
    defined[unit] &= ~where;
    origins[unit] = Origin{pc, reason};
  }
}

bool Wave::isAllocated(int64_t id, bool half) const {
  return id >= 0 && id < reg::numGeneral &&
         id < getInfo().countRegisters(getGPU(), half);
}

//===----------------------------------------------------------------------===//
// Checked accesses

void Wave::report(const Conflict &conflict, const Twine &access) {
  std::string earlier = conflict.earlier == Conflict::atLaunch
                            ? "a texture prefetch"
                            : state->shader.describe(conflict.earlier);
  switch (conflict.kind) {
  case Conflict::DelaySlots:
    return fail(access + " needs " + Twine(conflict.missingSlots) +
                " more delay slot" + (conflict.missingSlots == 1 ? "" : "s") +
                " after " + earlier);
  case Conflict::ResultNeedsSS:
    return fail(access + " needs (ss) to wait for the result of " + earlier);
  case Conflict::ResultNeedsSY:
    return fail(access + " needs (sy) to wait for the result of " + earlier);
  case Conflict::SourceNeedsSS:
    return fail(access + " needs (ss), since " + earlier +
                " may not have read it yet");
  case Conflict::SourceNeedsEitherSync:
    return fail(access + " needs (ss) or (sy), since " + earlier +
                " may not have read it yet");
  }
}

void Wave::checkEarlyPreambleAccess(Register reg) {
  if (!reg.isShared() && reg.id != reg::a1)
    fail("an early preamble has no " + registerName(reg.id, reg.half));
}

void Wave::readRegister(Register reg, Value &value, LaneMask where,
                        unsigned slot) {
  if (inEarlyPreamble)
    checkEarlyPreambleAccess(reg);
  if (std::optional<Conflict> conflict =
          scoreboard.read(reg, reg.isShared() ? allLanes : where, slot))
    report(*conflict,
           "stale read of " + registerName(reg.id, reg.half) + ": it");
  load(reg, value, where);
}

void Wave::writeRegister(Register reg, const Value &value, LaneMask where,
                         unsigned slot) {
  if (inEarlyPreamble)
    checkEarlyPreambleAccess(reg);
  if (std::optional<Conflict> conflict =
          scoreboard.write(reg, reg.isShared() ? allLanes : where, slot))
    report(*conflict,
           "early write to " + registerName(reg.id, reg.half) + ": it");
  store(reg, value, where);
  // Mesa 24.3 takes a slow result to end the delay of the halves that would
  // overlay it if the files were merged.
  if (!reg.isMerged && !reg.half && reg::isGeneral(2 * reg.id) &&
      followsMesaRules() && !state->shader.steps[pc].isVectorAlu)
    for (unsigned id : {2 * reg.id, 2 * reg.id + 1})
      cancelDelay(getRegister(id, true));
  if (reg.id == reg::a0)
    addressReleased &= ~where;
  if (tracedLane && (reg.isShared() || hasLane(where, *tracedLane)))
    tracedWrites.push_back(reg);
}

void Wave::readConst(uint32_t dword, bool half, bool isFloat, Value &value,
                     LaneMask where) {
  Const source = dword < reg::numConsts ? state->consts[dword] : Const();
  if (source.wait != Const::Ready)
    report({source.wait == Const::NeedsSS ? Conflict::ResultNeedsSS
                                          : Conflict::ResultNeedsSY,
            source.writer},
           formatv("stale read of c{0}.{1}: it", dword / 4, "xyzw"[dword % 4]));
  if (!source.isDefined)
    undefine(value, where, "reads a const that holds no defined value");
  broadcast(value, half ? narrow(source.bits, isFloat) : source.bits, where);
}

void Wave::writeConst(uint64_t dword, uint32_t bits, bool isDefined,
                      Const::Wait wait) {
  if (dword >= 4 * getInfo().consts.constlen)
    return fail(formatv("writes c{0}, beyond constlen {1}", dword / 4,
                        getInfo().consts.constlen));
  state->consts[dword] = {bits, isDefined, wait, pc};
  if (wait != Const::Ready)
    pendingConsts.push_back(dword);
}

Value Wave::forEachAddress(function_ref<void(int32_t, LaneMask)> fn) {
  if (addressReleased & lanes)
    fail("uses a0.x after (ul) marked its last use");
  Value address;
  readRegister(getRegister(reg::a0, false), address, lanes, 0);
  for (LaneMask rest = lanes & ~address.undefined; rest;) {
    uint32_t bits = address[firstLane(rest)];
    LaneMask alike =
        filterLanes(rest, [&](unsigned lane) { return address[lane] == bits; });
    fn(int16_t(bits), alike);
    rest &= ~alike;
  }
  return address;
}

//===----------------------------------------------------------------------===//
// Operands

Value Wave::read(Operand source, unsigned index, unsigned slot, bool isFloat) {
  Value value;
  int32_t id = source.value + index;
  switch (source.kind) {
  case OperandKind::None:
  case OperandKind::Immediate:
    broadcast(value, source.half ? uint16_t(source.value) : source.value,
              lanes);
    break;
  case OperandKind::Register:
    if (unsigned(id) < Register::numIds &&
        (!source.isGeneral() || isAllocated(id, source.half))) {
      readRegister(getRegister(id, source.half), value, lanes, slot);
      break;
    }
    broadcast(value, 0, lanes);
    fail("reads a register outside the footprint");
    break;
  case OperandKind::Const:
    readConst(id, source.half, isFloat, value, lanes);
    break;
  case OperandKind::RelativeConst:
  case OperandKind::RelativeRegister: {
    broadcast(value, 0, lanes);
    Value address = forEachAddress([&](int32_t offset, LaneMask where) {
      if (source.isConst())
        readConst(id + offset, source.half, isFloat, value, where);
      else if (isAllocated(id + offset, source.half))
        readRegister(getRegister(id + offset, source.half), value, where, slot);
      else
        undefine(value, where, "reads a register outside the footprint");
    });
    value.inherit(address, lanes);
    break;
  }
  }
  return value;
}

Run Wave::readRun(Operand source, unsigned length, unsigned skip) {
  Run run;
  for (unsigned index = 0; index < length; ++index)
    run.push_back(read(source, skip + index));
  return run;
}

Value Wave::readQuads(Operand source, unsigned index) {
  Value value = read(source, index);
  LaneMask pairs = (lanes | lanes >> 2) & inEachQuad(0x3);
  LaneMask others = ((pairs | pairs >> 1) & inEachQuad(0x1)) * 0xf & ~lanes;
  if (source.isRegister() && !hasFailed())
    load(getRegister(source.value + index, source.half), value, others);
  else
    broadcast(value, 0, others);
  return value;
}

uint32_t Wave::readUniform(Operand source, const char *purpose,
                           unsigned index) {
  if (source.isNone() || source.isImmediate())
    return source.value;
  Value value = read(source, index);
  uint32_t bits = value[firstLane(lanes)];
  if (requireDefined(value, lanes, purpose) &&
      filterLanes(lanes, [&](unsigned lane) { return value[lane] != bits; }))
    fail(Twine("the ") + purpose + " differs between lanes");
  return bits;
}

void Wave::write(Operand destination, unsigned index, const Value &value,
                 unsigned slot) {
  if (destination.isDiscard() || !lanes)
    return;
  int32_t id = destination.value + index;
  auto writeGeneral = [&](int32_t offset, LaneMask where) {
    if (isAllocated(id + offset, destination.half))
      writeRegister(getRegister(id + offset, destination.half), value, where,
                    slot);
    else
      fail("writes a register outside the footprint");
  };

  if (destination.isRelative()) {
    requireDefined(forEachAddress(writeGeneral), lanes, "register index");
  } else if (destination.isGeneral()) {
    writeGeneral(0, lanes);
  } else if (destination.isPredicate()) {
    Value truth;
    forEachLane(lanes, [&](unsigned lane) { truth[lane] = value[lane] != 0; });
    truth.inherit(value, lanes);
    writeRegister(getRegister(id, false), truth, lanes, slot);
  } else {
    writeRegister(getRegister(id, destination.half), value, lanes, slot);
  }
}

Value Wave::readOutput(AbiRegister first, unsigned index) {
  // Outputs need their sync flags, but no delay slots.
  constexpr unsigned afterAnyDelay = 16;
  Register reg = getRegister(first.id + index, first.half);
  LaneMask where = launched & ~helpers;
  Value value;
  // Turnip's records do not say how wide an output is, so a register after the
  // first may be something else, which is still on its way.
  if (index && followsMesaRules() && scoreboard.read(reg, where, afterAnyDelay))
    forget(reg, where, "ends before that output has arrived");
  else
    readRegister(reg, value, where, afterAnyDelay);
  load(reg, value, where);
  return value;
}
