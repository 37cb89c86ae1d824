//===- Cycles.h - Two models of how long a wave takes -----------*- C++ -*-===//
//
// In both, a result arrives a fixed time after issue, and a sync flag waits for
// the last of its kind. The first has Mesa's latencies, as the scheduler does,
// and runs the wave alone. The second shares none of those numbers, and lets
// the other resident waves issue during a wait. A gain that is only tuning to
// the first does not show in the second.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_CYCLES_H
#define IR3_LIB_EXECUTION_SIMULATOR_CYCLES_H

#include "Execution/Simulator/Simulator.h"
#include "Shader.h"

namespace ir3::exec::sim {

/// The time that one wave has taken so far.
class WaveClock {
public:
  /// A texture prefetch set out when the wave did.
  void expectPrefetch(unsigned latency);
  void issue(const Step &step, const Shader &shader, bool inPreamble,
             Counts &counts);
  /// Charges the wave to the core that it shared.
  void finish(const Shader &shader, Counts &counts) const;

private:
  struct Timeline {
    uint64_t now = 0;
    /// When each kind of result will have arrived.
    uint64_t ssArrival = 0, syArrival = 0;

    /// Returns how long that took.
    uint64_t waitFor(uint64_t arrival);
    void advance(unsigned cycles, unsigned ssLatency, unsigned syLatency);
  };

  Timeline alone, shared;
  /// The cycles of `shared` in which the wave issued.
  uint64_t busy = 0;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_CYCLES_H
