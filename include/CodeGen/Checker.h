//===- Checker.h - Prove that registers hold their values -------*- C++ -*-===//
//
// Describes a program to SymbolicRun.h, and takes nothing from the allocator:
// neither its liveness, groups and slots, nor the constraints that it was
// given.
//
// `checkRegisters` asks whether the IR is true to itself: each operand's
// register must still hold that SSA value. `checkNames` asks whether it is true
// to the program before allocation. Allocation rewires operands to copies and
// reloads, after which the IR no longer says which value an operand was meant
// to be. So `nameValues` first records that in attributes, which print and
// parse:
//
//   DIALECT.defines  a string for each result
//   DIALECT.reads    a string for each operand that is not passed to a block
//   DIALECT.passes   for each successor, a dictionary from its arguments to
//   what
//                    is passed
//   DIALECT.named    on the program: the bytes of a lane's memory that are its
//                    own. Spill slots lie above them
//
// A copy gets no name of its own, since the allocator may drop or repeat it:
// its users read the name of its source.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_CHECKER_H
#define IR3_CODEGEN_CHECKER_H

#include "CodeGen/Machine.h"
#include "CodeGen/SymbolicRun.h"

namespace ir3::codegen {

/// One value's part in an op that only moves values. A side that is null is the
/// spill slot at `address`.
struct Transfer {
  mlir::Value from, to;
  int64_t address = 0;
};

class CheckedMachine {
public:
  /// The name of a value for which any bits will do.
  static constexpr llvm::StringLiteral undefined = "undef";

  CheckedMachine(const Machine &machine, llvm::StringRef dialect,
                 unsigned numUnits, unsigned unitBytes)
      : machine(machine), dialect(dialect), numUnits(numUnits),
        unitBytes(unitBytes) {}
  virtual ~CheckedMachine() = default;

  /// A free value is named by what it is.
  virtual std::string getFreeName(mlir::Value value) const = 0;
  virtual std::string getRegisterName(mlir::Value value) const = 0;
  virtual bool isInput(mlir::Operation *op) const = 0;
  /// Whether the result of `op` is its operand 0 under another name.
  virtual bool keepsName(mlir::Operation *op) const = 0;
  /// What `terminator` passes to a successor. Such operands come last.
  virtual mlir::OperandRange getPassed(mlir::Operation *terminator,
                                       unsigned successor) const = 0;

  /// The rules that need no state, such as runs, ties and fixed registers,
  /// where the verifier does not check them.
  virtual mlir::LogicalResult checkPlacement(mlir::Operation *) const {
    return mlir::success();
  }
  virtual llvm::ArrayRef<Storage> getClobbers(mlir::Operation *) const {
    return {};
  }
  /// What an op without names moves, all at once. Nothing, if it is no move.
  virtual mlir::LogicalResult
  getTransfers(mlir::Operation *op,
               llvm::SmallVectorImpl<Transfer> &transfers) const = 0;

  /// Along an edge that the wave takes though no lane does, the units `carried`
  /// must last. Blocks are given by their positions.
  struct WaveEdge {
    unsigned from, to;
    symbolic::Place carried;
  };
  virtual llvm::SmallVector<WaveEdge> getWaveEdges(mlir::Region &) const {
    return {};
  }

  const Machine &machine;
  llvm::StringRef dialect;
  unsigned numUnits, unitBytes;
};

/// Fails with a message unless `run` is in consecutive registers.
mlir::LogicalResult checkRun(mlir::Operation *op, mlir::ValueRange run,
                             const Machine &machine);

/// The inputs of `body` are filled first. If there is a `prologue`, it may or
/// may not run between that and the body.
struct CheckedCode {
  mlir::Region &body;
  mlir::Region *prologue = nullptr;
};

mlir::LogicalResult checkRegisters(CheckedCode code,
                                   const CheckedMachine &machine);
/// Spill slots must lie from byte `ownBytes` up to `allBytes`.
mlir::LogicalResult checkNames(CheckedCode code, const CheckedMachine &machine,
                               int64_t ownBytes, int64_t allBytes);

/// Names the values in the regions of `program`.
void nameValues(mlir::Operation *program, const CheckedMachine &machine,
                uint32_t ownBytes);
/// What `nameValues` was given, if the values have names.
std::optional<uint32_t> getOwnBytes(mlir::Operation *program,
                                    const CheckedMachine &machine);
void eraseNames(mlir::Operation *program, const CheckedMachine &machine);

} // namespace ir3::codegen

#endif // IR3_CODEGEN_CHECKER_H
