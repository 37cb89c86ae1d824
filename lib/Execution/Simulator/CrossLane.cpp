//===- CrossLane.cpp - Instructions that look at other lanes --------------===//

#include "Float.h"
#include "Semantics.h"
#include "Wave.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

static void executeMoveMask(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.getLanes();
  for (unsigned index = 0; index <= instruction.fields.repeat; ++index) {
    Value word;
    word.bits.fill(uint32_t(lanes >> 32 * index));
    wave.write(instruction.dsts[0], index, word, index);
  }
}

static void executeGetFiberId(Wave &wave, const Instruction &instruction) {
  Value ids;
  forEachLane(wave.getLanes(), [&](unsigned lane) { ids[lane] = lane; });
  wave.write(instruction.dsts[0], 0, ids);
}

/// Each lane takes the value of lane `pick(lane)` if that one is active, and
/// otherwise keeps what its destination holds.
static void exchange(Wave &wave, const Instruction &instruction,
                     llvm::function_ref<unsigned(unsigned)> pick) {
  LaneMask lanes = wave.getLanes();
  Value source = wave.read(instruction.source(Role::Value)), result;
  LaneMask receivers = filterLanes(lanes, [&](unsigned lane) {
    unsigned from = pick(lane);
    if (from >= maxLanes || !hasLane(lanes, from))
      return false;
    result.copyLane(lane, source, from);
    return true;
  });
  wave.restrictLanes(receivers);
  wave.write(instruction.dsts[0], 0, result);
}

static void executeShuffle(Wave &wave, const Instruction &instruction) {
  uint32_t amount =
      wave.readUniform(instruction.source(Role::Index), "shuffle amount");
  unsigned size = wave.getInfo().waveSize;
  exchange(wave, instruction, [&](unsigned lane) {
    switch (instruction.fields.shuffle) {
    case Shuffle::Xor:
      return lane ^ amount;
    case Shuffle::Up:
      return lane - amount;
    case Shuffle::Down:
      return lane + amount;
    case Shuffle::RotateUp:
      return (lane - amount) % size;
    default:
      return (lane + amount) % size;
    }
  });
}

static void executeBroadcastActive(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.getLanes();
  unsigned size = instruction.fields.clusterSize;
  exchange(wave, instruction, [&](unsigned lane) {
    LaneMask lowerHalf = lanes & firstLanes(size / 2) << (lane - lane % size);
    return lane % size >= size / 2 && lowerHalf ? lastLane(lowerHalf)
                                                : maxLanes;
  });
}

/// Calls `fn` for each channel that a cat5 instruction writes, and writes the
/// results once all of the sources have been read.
static void mapChannels(Wave &wave, const Instruction &instruction,
                        llvm::function_ref<Value(const Value &)> fn) {
  unsigned mask = instruction.fields.writeMask;
  Run results;
  for (unsigned channel = 0; mask >> channel; ++channel)
    results.push_back(
        fn(wave.readQuads(instruction.source(Role::Value), channel)));
  for (auto [channel, result] : llvm::enumerate(results))
    if (mask >> channel & 1)
      wave.write(instruction.dsts[0], channel, result);
}

static void executeQuadShuffle(Wave &wave, const Instruction &instruction) {
  Opcode opcode = instruction.opcode;
  wave.requireHelpers(HelperLanes::FullQuad);
  Value index = wave.read(instruction.source(Role::Index));
  unsigned flip = opcode == Opcode::QuadShuffleHoriz  ? 1
                  : opcode == Opcode::QuadShuffleVert ? 2
                                                      : 3;
  mapChannels(wave, instruction, [&](const Value &source) {
    Value result;
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      result.copyLane(lane, source,
                      opcode == Opcode::QuadShuffleBrcst
                          ? (lane & ~3u) | (index[lane] & 3)
                          : lane ^ flip);
    });
    result.inherit(index, wave.getLanes());
    return result;
  });
}

/// `Step` is the distance to the next lane in the direction of the derivative.
template <unsigned Step, bool Fine>
static void executeDerivative(Wave &wave, const Instruction &instruction) {
  wave.requireHelpers(Fine ? HelperLanes::FullQuad : HelperLanes::Coarse);
  if (Fine) {
    // It takes a pair of instructions. We let each serve one row or column.
    LaneMask first = inEachQuad(1 | 1 << Step);
    wave.restrictLanes(instruction.fields.projected ? ~first : first);
  }
  bool half = instruction.source(Role::Value).half;
  mapChannels(wave, instruction, [&](const Value &source) {
    Value result;
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      unsigned from = lane & ~(Fine ? Step : 3), to = from + Step;
      result[lane] = encodeFloat(double(decodeFloat(source[to], half)) -
                                     decodeFloat(source[from], half),
                                 instruction.dsts[0].half, Rounding::Even);
      if (source.undefined & (laneBit(from) | laneBit(to)))
        result.undefine(laneBit(lane), source.origin);
    });
    return result;
  });
}

Semantics sim::findCrossLaneSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::Movmsk:
    return executeMoveMask;
  case Opcode::Getfiberid:
    return executeGetFiberId;
  case Opcode::Shfl:
    return executeShuffle;
  case Opcode::BrcstActive:
    return executeBroadcastActive;
  case Opcode::QuadShuffleBrcst:
  case Opcode::QuadShuffleHoriz:
  case Opcode::QuadShuffleVert:
  case Opcode::QuadShuffleDiag:
    return executeQuadShuffle;
  case Opcode::Dsx:
    return executeDerivative<1, false>;
  case Opcode::Dsy:
    return executeDerivative<2, false>;
  case Opcode::Dsxpp1:
    return executeDerivative<1, true>;
  case Opcode::Dsypp1:
    return executeDerivative<2, true>;
  default:
    return nullptr;
  }
}
