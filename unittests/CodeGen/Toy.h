//===- Toy.h - A made-up machine --------------------------------*- C++ -*-===//
//
// Its ops are unregistered. It has a main file, and a separate one of halves
// that can swap. A type is `!toy.r` or `!toy.h`, with a number once it is
// placed.
//
//   input, imm, undef   as on any machine; `imm` has an attribute `n`
//   op                  hashes its operands into each of its results
//   pure                the same, but cheap and without an effect
//   run, tied, call     the same, with the operands in a run: anywhere, at the
//                       results, or at r0. `call` destroys r0 to r3
//   mov, swap           copies
//   load, store         spills, at the word `n`
//   goto, branch, exit  `branch` takes its second edge every third time
//
//===----------------------------------------------------------------------===//

#ifndef IR3_UNITTESTS_CODEGEN_TOY_H
#define IR3_UNITTESTS_CODEGEN_TOY_H

#include "CodeGen/Checker.h"
#include "CodeGen/SpillRuns.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace toy {

using namespace ir3::codegen;

inline constexpr RegisterFile mainFile = {.id = 0, .numRegisters = 32};
inline constexpr RegisterFile halfFile = {
    .id = 1, .firstUnit = 32, .numRegisters = 32, .canSwap = true};
inline constexpr unsigned numUnits = 64;

bool is(mlir::Operation *op, llvm::StringRef name);

class Toy : public AllocatedMachine {
public:
  bool isFree(mlir::Operation *op) const override;
  Storage getStorage(mlir::Value value) const override;
  void constrain(mlir::Operation *op, Constraints &constraints,
                 std::vector<Run> &runs) const override;
  bool isUndefined(mlir::Value value) const override;
  bool isRematerializable(mlir::Operation *op) const override;
  void setStorage(mlir::Value value, Storage storage) const override;
  mlir::Value createCopy(mlir::Value value, Storage to,
                         mlir::Operation *before) const override;
  std::pair<mlir::Value, mlir::Value>
  createSwap(mlir::Value first, mlir::Value second,
             mlir::Operation *before) const override;
};

class Memory : public RunArea {
public:
  Memory() : RunArea(4) {}

  mlir::Operation *store(mlir::ValueRange values, uint32_t word,
                         mlir::Operation *before) override;
  mlir::Operation *load(unsigned count, uint32_t word,
                        mlir::Operation *before) override;
  std::optional<uint32_t> findWord(mlir::Operation *op) const override;
};

/// A parsed program. `body` is the text of its blocks, in which `%x = op %a,
/// %b` is short for an op of the main file.
class Program {
public:
  explicit Program(llvm::StringRef body);

  mlir::Region &getRegion() { return module->getBody()->front().getRegion(0); }
  unsigned count(llvm::StringRef name);
  std::string print();

  /// A hash of what every op reads. Once values have registers, it is the
  /// registers that are read.
  uint64_t run();

  void nameValues();
  /// The checker's message, or nothing.
  std::string check();

  Toy machine;

private:
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

/// Nested loops and branches over about `width` live values of each file.
std::string makeRandomProgram(unsigned seed, unsigned width);

} // namespace toy

#endif // IR3_UNITTESTS_CODEGEN_TOY_H
