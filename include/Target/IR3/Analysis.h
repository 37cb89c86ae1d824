//===- Analysis.h - Where a program's time and registers go -----*- C++ -*-===//
//
// Worked out from the machine code alone, so it describes any compiler's
// programs. Cycles are modelled: an issue slot is one, and a wait lasts until
// the slowest outstanding result arrives, by the latencies of ISA/Stats.h. No
// other wave hides a wait, and a loop body counts once.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_IR3_ANALYSIS_H
#define IR3_TARGET_IR3_ANALYSIS_H

#include "ISA/FlowGraph.h"
#include "ISA/Program.h"
#include "Target/Report/Report.h"
#include "llvm/ADT/Sequence.h"

namespace ir3::report {

enum class Unit : uint8_t {
  Alu,
  Special,
  Texture,
  Memory,
  Control,
  Idle,
  Subgroup
};
inline constexpr unsigned numUnits = unsigned(Unit::Subgroup) + 1;
llvm::StringRef getName(Unit unit);
Unit getUnit(const adreno::Instruction &instruction);

/// Indexed by Unit. A wait is charged to the unit that it waits for.
struct Cost {
  std::array<unsigned, numUnits> slots = {}, waits = {};

  unsigned getSlots() const;
  unsigned getCycles() const;
  Unit getLimitingUnit() const;
};

struct LoopCost {
  unsigned begin = 0, end = 0;
  Cost cost;
};

struct Stall {
  unsigned producer = 0, consumer = 0;
  unsigned cycles = 0;
};

struct LiveRegister {
  adreno::AbiRegister reg;
  /// The nearest write before the peak; none for an input.
  std::optional<unsigned> writer;
};

struct Occupancy {
  /// "registers", "workgroup memory" or "branch depth"; empty at the maximum.
  llvm::StringRef limit;
  /// With this many vec4s fewer there would be `betterWaves`. 0 if no number
  /// would help.
  unsigned fewerRegisters = 0, betterWaves = 0;
};

struct Analysis {
  std::vector<adreno::Instruction> code;
  std::vector<adreno::CodeBlock> blocks;
  /// The instructions that the preamble spans, which no other member counts.
  unsigned preambleBegin = 0, preambleEnd = 0;

  Cost cost;
  /// Slots from the start to the end, for lanes that all go one way.
  unsigned shortestPath = 0, longestPath = 0;
  std::vector<LoopCost> loops;
  /// The longest first.
  std::vector<Stall> stalls;
  /// Slots of float arithmetic, and those of them at 16 bits.
  unsigned floatSlots = 0, halfFloatSlots = 0;

  Occupancy occupancy;
  /// Live general registers before each instruction, in half registers.
  std::vector<uint16_t> pressure;
  unsigned peak = 0;
  std::vector<LiveRegister> liveAtPeak;
  /// Anywhere, if half registers are a file of their own.
  size_t mostSeparateHalves = 0;

  bool isInPreamble(unsigned index) const {
    return index >= preambleBegin && index < preambleEnd;
  }
};

/// Fails if a word is no instruction.
llvm::Expected<Analysis> analyze(const adreno::Program &program,
                                 const adreno::GPU &gpu);

/// Fills in `report.machine`, given the rest of the report.
llvm::Error describe(const adreno::Program &program, const adreno::GPU &gpu,
                     Report &report);

} // namespace ir3::report

#endif // IR3_TARGET_IR3_ANALYSIS_H
