//===- Ops.h - The ops of the bifrost dialect -------------------*- C++ -*-===//
//
// Ops.td describes them, and Builder.h creates them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_OPS_H
#define IR3_DIALECT_BIFROST_IR_OPS_H

#include "Dialect/Bifrost/IR/Dialect.h"
#include "Dialect/Bifrost/IR/Properties.h"
#include "Dialect/Bifrost/IR/Shape.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "Dialect/Bifrost/IR/Enums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/Bifrost/IR/Types.h.inc"

namespace ir3::bifrost::detail {

/// Each opcode is a registered op of its own, whose TypeID is an element of
/// this array. The opcode then costs a subtraction and no storage.
extern const uint64_t opcodeTypeIds[numOpcodes];

inline uintptr_t opcodeIndex(mlir::OperationName name) {
  const void *identity = name.getTypeID().getAsOpaquePointer();
  return (uintptr_t(identity) - uintptr_t(opcodeTypeIds)) / sizeof(uint64_t);
}
inline uintptr_t opcodeIndex(mlir::Operation *op) {
  return opcodeIndex(op->getName());
}

} // namespace ir3::bifrost::detail

namespace ir3::bifrost::trait {
template <typename ConcreteOp>
struct Instruction : mlir::OpTrait::TraitBase<ConcreteOp, Instruction> {};
} // namespace ir3::bifrost::trait

#define GET_OP_CLASSES
#include "Dialect/Bifrost/IR/Ops.h.inc"

/// No op is named `bifrost.inst`, so a pattern on InstOp matches their trait.
template <>
struct mlir::OpRewritePattern<ir3::bifrost::InstOp>
    : mlir::detail::OpOrInterfaceRewritePatternBase<ir3::bifrost::InstOp> {
  using Base = OpRewritePattern;

  OpRewritePattern(MLIRContext *context, PatternBenefit benefit = 1,
                   ArrayRef<StringRef> generatedNames = {})
      : OpOrInterfaceRewritePatternBase(
            MatchTraitOpTypeTag(),
            TypeID::get<ir3::bifrost::trait::Instruction>(), benefit, context,
            generatedNames) {
    // Freezing looks the trait up among the ops that are loaded.
    context->getOrLoadDialect<ir3::bifrost::BifrostDialect>();
  }
};

namespace ir3::bifrost {

/// An instruction with one opcode, for patterns and casts:
/// `value.getDefiningOp<Inst<Opcode::FMA_F32>>()`.
template <Opcode Code>
struct Inst : InstOp {
  using InstOp::InstOp;

  static llvm::StringRef getOperationName() {
    static const std::string name = "bifrost." + infoOf(Code).mnemonic.str();
    return name;
  }
  static bool classof(mlir::Operation *op) {
    return detail::opcodeIndex(op) == uintptr_t(Code);
  }
};

//===----------------------------------------------------------------------===//
// Values

inline Register getRegister(mlir::Value value) {
  return llvm::cast<RegType>(value.getType()).getReg();
}
void setRegister(mlir::Value value, Register reg);

/// Whether this is a literal, a uniform, a special value or undefined, and so
/// takes no register.
inline bool isFree(mlir::Operation *op) {
  return !llvm::isa<InstOp>(op) &&
         llvm::isa<ImmOp, UniformOp, SpecialOp, UndefOp>(op);
}
inline bool isFree(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  return op && isFree(op);
}

inline std::optional<uint32_t> getImmediate(mlir::Value value) {
  auto imm = value.getDefiningOp<ImmOp>();
  return imm ? std::optional(imm.getBits()) : std::nullopt;
}

/// What an instruction's source says for `value`. For one that is not free,
/// that is a register, with the number `Register::id`.
Source getSource(mlir::Value value);

/// The instruction that defines `value`, if it has this opcode.
inline InstOp getDefiningInst(mlir::Value value, Opcode opcode) {
  mlir::Operation *op = value.getDefiningOp();
  return op && detail::opcodeIndex(op) == uintptr_t(opcode) ? InstOp(op)
                                                            : nullptr;
}

//===----------------------------------------------------------------------===//
// Registers that the hardware names

/// The register that an operand or a result must have, if there is one: the
/// coverage of ATEST and ZS_EMIT, the colours of BLEND, and a preload.
std::optional<unsigned> getFixedRegister(mlir::OpOperand &operand);
std::optional<unsigned> getFixedRegister(mlir::OpResult result);

/// The registers that `op` destroys besides its results. BLEND may call a
/// shader of the driver's.
uint64_t getClobbers(mlir::Operation *op);

/// The registers that an allocated message reads and writes after it issues.
struct StagingRegisters {
  /// The register that the header names.
  unsigned first = 0;
  uint64_t reads = 0, writes = 0;
};
StagingRegisters getStagingRegisters(InstOp inst);

//===----------------------------------------------------------------------===//
// Effects

/// Bits for what instructions read and write apart from registers.
enum Memory : uint8_t {
  /// Buffers and images.
  GlobalMemory = 1,
  WorkgroupMemory = 2,
  PrivateMemory = 4,
  /// The fragment's depth, stencil and colours.
  TileMemory = 8,
  /// Which lanes are helpers: DISCARD writes it.
  LaneState = 16,
};
inline constexpr unsigned numMemories = 5;

struct MemoryAccess {
  uint8_t reads = 0, writes = 0;
};

/// What orders `op` with others. A `reorderable` access has no memory here.
MemoryAccess getMemoryAccess(mlir::Operation *op);

/// Whether `inst` reads other lanes of its quad, so that in a fragment shader
/// the helper lanes must still be running.
bool needsHelpers(InstOp inst);

/// Whether it is a TEXC that samples two textures. Its results are those of the
/// first and then of the second, and bifrost-linearize enters the register of
/// the second in its descriptor.
bool isDualTexture(InstOp inst);

/// Whether the results depend on the operands alone, so that `op` may be merged
/// with its like or moved to wherever it runs in no more lanes.
bool isMovable(mlir::Operation *op);

/// Whether `op` may be erased once its results are unused.
bool isRemovable(mlir::Operation *op);

//===----------------------------------------------------------------------===//
// Control flow

/// The phase of the shader that holds `op`, or `selected` outside of any.
Phase getPhaseAround(mlir::Operation *op);

/// The operands that `terminator` passes to its successor number `index`.
mlir::MutableOperandRange getSuccessorArguments(mlir::Operation *terminator,
                                                unsigned index);

/// Whether a terminator needs an instruction where its block stands now.
bool isBranchInstruction(mlir::Operation *terminator);

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_OPS_H
