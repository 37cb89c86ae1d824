//===- Cycles.cpp - Two models of how long a wave takes -------------------===//

#include "Cycles.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

// The second model's latencies. They are not measured, but chosen to differ
// from the first model's in size and in proportion.
static constexpr unsigned otherLaneLatency = 8;
static constexpr unsigned specialFunctionLatency = 16;
static constexpr unsigned nearMemoryLatency = 40;
static constexpr unsigned uniformLatency = 60;
static constexpr unsigned textureLatency = 150;
static constexpr unsigned farMemoryLatency = 300;

static unsigned getSecondLatency(const Step &step) {
  Opcode opcode = step.instruction.opcode;
  switch (step.instruction.info().category) {
  case 4:
    return specialFunctionLatency;
  case 5:
    return textureLatency;
  case 6:
    if (opcode == Opcode::Ldc)
      return uniformLatency;
    if (opcode == Opcode::Shfl || opcode == Opcode::Getfiberid)
      return otherLaneLatency;
    return step.resultNeedsSY ? farMemoryLatency : nearMemoryLatency;
  default:
    return otherLaneLatency;
  }
}

uint64_t WaveClock::Timeline::waitFor(uint64_t arrival) {
  return arrival > now ? arrival - std::exchange(now, arrival) : 0;
}

void WaveClock::Timeline::advance(unsigned cycles, unsigned ssLatency,
                                  unsigned syLatency) {
  now += cycles;
  if (ssLatency)
    ssArrival = std::max(ssArrival, now + ssLatency);
  if (syLatency)
    syArrival = std::max(syArrival, now + syLatency);
}

void WaveClock::expectPrefetch(unsigned latency) {
  alone.advance(0, 0, latency);
  shared.advance(0, 0, textureLatency);
}

void WaveClock::issue(const Step &step, const Shader &shader, bool inPreamble,
                      Counts &counts) {
  const Fields &fields = step.instruction.fields;
  if (fields.ss)
    counts.ssStalls += alone.waitFor(alone.ssArrival);
  if (fields.sy)
    counts.syStalls += alone.waitFor(alone.syArrival);
  alone.advance(step.issueSlots, step.ssLatency, step.syLatency);
  ++counts.instructions;
  counts.slots += step.issueSlots;
  counts.nops += step.nops;

  // A draw that fills the core has far more waves than preambles.
  if (inPreamble) {
    counts.preambleSlots += step.issueSlots;
    return;
  }
  if (fields.ss)
    shared.waitFor(shared.ssArrival);
  if (fields.sy)
    shared.waitFor(shared.syArrival);
  unsigned cycles =
      step.issueSlots *
      llvm::divideCeil(shader.info.waveSize, shader.gpu.threadSizeBase);
  unsigned latency = getSecondLatency(step);
  busy += cycles;
  shared.advance(cycles, step.ssLatency ? latency : 0,
                 step.syLatency ? latency : 0);
}

/// The waves that share an issue port are taken to wait independently of each
/// other, and the port idles when all of them do.
void WaveClock::finish(const Shader &shader, Counts &counts) const {
  if (!busy)
    return;
  const GPU &gpu = shader.gpu;
  unsigned resident = occupancy(gpu, getResourceUse(shader.info),
                                shader.info.waveSize > gpu.threadSizeBase);
  unsigned waves = std::max(resident / gpu.waveGranularity, 1U);
  double waiting = 1 - double(busy) / double(shared.now);
  counts.coreCycles +=
      std::llround(double(busy) / (1 - std::pow(waiting, waves)));
}
