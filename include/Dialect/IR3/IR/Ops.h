//===- Ops.h - The ops of the ir3 dialect -----------------------*- C++ -*-===//
//
// Ops.td describes them, and Builder.h creates them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_OPS_H
#define IR3_DIALECT_IR3_IR_OPS_H

#include "Dialect/IR3/IR/Dialect.h"
#include "Dialect/IR3/IR/Properties.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "Dialect/IR3/IR/Enums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/IR3/IR/Types.h.inc"

namespace ir3::detail {

/// Each opcode is a registered op of its own, whose TypeID is an element of
/// this array. The opcode then costs a subtraction and no storage.
extern const uint64_t opcodeTypeIds[adreno::numOpcodes];

inline uintptr_t opcodeIndex(mlir::Operation *op) {
  return (uintptr_t(op->getName().getTypeID().getAsOpaquePointer()) -
          uintptr_t(opcodeTypeIds)) /
         sizeof(uint64_t);
}

} // namespace ir3::detail

namespace ir3::trait {
template <typename ConcreteOp>
struct Instruction : mlir::OpTrait::TraitBase<ConcreteOp, Instruction> {};
} // namespace ir3::trait

#define GET_OP_CLASSES
#include "Dialect/IR3/IR/Ops.h.inc"

/// No op is named `ir3.inst`, so a pattern on InstOp matches their trait.
template <>
struct mlir::OpRewritePattern<ir3::InstOp>
    : mlir::detail::OpOrInterfaceRewritePatternBase<ir3::InstOp> {
  using Base = OpRewritePattern;

  OpRewritePattern(MLIRContext *context, PatternBenefit benefit = 1,
                   ArrayRef<StringRef> generatedNames = {})
      : OpOrInterfaceRewritePatternBase(MatchTraitOpTypeTag(),
                                        TypeID::get<ir3::trait::Instruction>(),
                                        benefit, context, generatedNames) {
    // Freezing looks the trait up among the ops that are loaded.
    context->getOrLoadDialect<ir3::IR3Dialect>();
  }
};

namespace ir3 {

/// An instruction with one opcode, for patterns and casts:
/// `value.getDefiningOp<Inst<Opcode::MulF>>()`.
template <adreno::Opcode Code>
class Inst : public InstOp {
public:
  using InstOp::InstOp;

  static bool classof(mlir::Operation *op) {
    return detail::opcodeIndex(op) == uintptr_t(Code);
  }
  static llvm::StringRef getOperationName() {
    static const std::string name =
        (llvm::Twine("ir3.") + adreno::info(Code).mnemonic).str();
    return name;
  }
};

inline Register getRegister(mlir::Value value) {
  return llvm::cast<RegType>(value.getType()).getReg();
}
void setRegister(mlir::Value value, Register reg);

/// Whether this is an immediate, a const or undefined, and so takes no
/// register.
inline bool isFree(mlir::Operation *op) {
  return llvm::isa<ImmOp, ConstOp, UndefOp>(op);
}
inline bool isFree(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  return op && isFree(op);
}

inline std::optional<uint32_t> getImmediate(mlir::Value value) {
  if (auto imm = value.getDefiningOp<ImmOp>())
    return imm.getBits();
  return std::nullopt;
}

/// The instruction that defines `value`, if it has this opcode.
inline InstOp getDefiningInst(mlir::Value value, adreno::Opcode opcode) {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && inst.getOpcode() == opcode ? inst : nullptr;
}

/// The phase of the shader that holds `op`, or `selected` outside of any.
Phase getPhaseAround(mlir::Operation *op);

/// Whether `op` reads or writes an `ir3.cell`.
bool usesCell(mlir::Operation *op);

/// Whether the results depend on the operands alone, so that `op` may be merged
/// with its like or moved to wherever it runs in no more lanes.
bool isMovable(mlir::Operation *op);

/// Whether `op` may be erased once its results are unused.
bool isRemovable(mlir::Operation *op);

/// The operands that `terminator` passes to its successor number `index`.
mlir::MutableOperandRange getSuccessorArguments(mlir::Operation *terminator,
                                                unsigned index);

} // namespace ir3

#endif // IR3_DIALECT_IR3_IR_OPS_H
