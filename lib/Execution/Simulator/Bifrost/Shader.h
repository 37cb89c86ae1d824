//===- Shader.h - A program, decoded and ready to run -----------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SHADER_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SHADER_H

#include "Execution/Simulator/Bifrost.h"
#include "ISA/Bifrost/Encoding.h"
#include "Lanes.h"

namespace ir3::exec::mali {

class Warp;
struct Step;

/// Carries out an instruction in the warp's active lanes.
using Semantics = void (*)(Warp &warp, const Step &step);

/// The sources of an instruction, after their modifiers.
using Inputs = std::array<const Words *, maxSources>;
/// An instruction that is a function of its sources, computed in every lane.
using Kernel = void (*)(const Step &step, const Inputs &inputs, Words &result);

/// A warp's values are its registers and then the results of two tuples.
constexpr unsigned numWarpValues = numRegisters + 4;

/// A source, and what its modifiers do to it.
struct Operand {
  enum Widening : uint8_t { Zeros, Sign, Float, FlushedFloat };

  /// Whether `index` is into the stage's constants, or the warp's values.
  bool isConstant = true;
  bool hasModifiers = false;
  Widening widening = Zeros;
  uint32_t index = 0;
  /// The parts that it takes fill the word, each widened to its share.
  SwizzleInfo swizzle = {32, 1, {}};
  uint32_t andMask = ~0u, xorMask = 0;

  bool operator==(const Operand &other) const {
    auto tie = [](const Operand &of) {
      return std::tie(of.isConstant, of.index, of.swizzle.bits, of.swizzle.from,
                      of.andMask, of.xorMask);
    };
    return tie(*this) == tie(other);
  }
};

/// An instruction, with all that can be worked out before it runs.
struct Step {
  Semantics semantics = nullptr;
  Kernel kernel = nullptr;
  std::array<Operand, maxSources> operands;
  uint8_t numOperands = 0;
  /// The width and kind of the elements that it computes on.
  uint8_t bits = 32;
  OpcodeType::Kind kind = OpcodeType::None;
  /// One bit for each source of which an undefined bit spoils only the bits of
  /// the result that depend on it. The others spoil whole elements.
  uint8_t exactSources = 0;
  /// The warp's value that takes the result, and the register that then does.
  uint8_t result = 0;
  std::optional<uint8_t> dest;

  uint32_t block = 0;
  uint8_t tuple = 0;
  Unit unit = Unit::FMA;
  const Header *header = nullptr;
  const Instruction *instruction = nullptr;
  /// For an ADD instruction, the FMA instruction of its tuple.
  const Instruction *partner = nullptr;
  /// The registers that its sources name.
  uint64_t reads = 0;
  /// For a message, what its own FMA and the later tuples do to registers.
  uint64_t laterReads = 0, laterWrites = 0;

  Family family() const { return instruction->info().family; }
  const Modifiers &modifiers() const { return instruction->modifiers; }
};

/// A clause. Those of all entry points are numbered together.
struct Block {
  static constexpr uint32_t end = ~0u;

  Header header;
  uint32_t entry = 0, clause = 0;
  uint32_t firstStep = 0, endStep = 0;
  /// The next clause, if its entry point has one, and where a branch goes.
  std::optional<uint32_t> next, target;
  uint64_t reads = 0, writes = 0;
  bool reachesBarrier = false;
  BifrostCounts counts;
};

/// Its steps point into its code, so it stays where it is.
struct Shader {
  /// Fails on what the GPU cannot run, and on code that does not fit its
  /// record.
  static llvm::Expected<std::unique_ptr<Shader>> load(const Program &program);

  /// "clause_4, tuple 1 `+MOV.i32 r0:t1, r1`"
  std::string describe(unsigned step) const;
  std::string disassemble(unsigned step) const;
  /// An error that names the stage, and the instruction if there is one.
  llvm::Error makeError(std::optional<unsigned> step,
                        const llvm::Twine &message) const;

  GPU gpu;
  ProgramInfo info;
  /// For each entry point.
  std::vector<DecodedCode> code;
  std::vector<uint32_t> firstBlocks;
  std::vector<Block> blocks;
  std::vector<Step> steps;
  /// The uniform words, the special values, and then the literals. A draw
  /// fills in the first two.
  std::vector<Value> constants;

  static constexpr unsigned firstSpecial = maxPushedWords;
  static constexpr unsigned numSpecialWords = 32;
};

/// Refuses what is wrong with a loaded shader even if it never runs.
llvm::Error validate(const Shader &shader);

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SHADER_H
