//===- Ops.h - The ops of the nir dialect ---------------------------------===//
//
// Each op has a generated class, such as `FAddOp`, and an `Opcode` to switch
// on. `AluOp` views any ALU op.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_OPS_H
#define IR3_DIALECT_NIR_IR_OPS_H

#include "Dialect/NIR/IR/Dialect.h"
#include "Dialect/NIR/IR/Permissions.h"
#include "Dialect/NIR/IR/Types.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::func {
class FuncOp;
} // namespace mlir::func

namespace nir {

struct ActiveLanes : mlir::SideEffects::Resource::Base<ActiveLanes> {
  llvm::StringRef getName() final { return "ActiveLanes"; }
};

/// The opcode of `op`, or `Foreign` if it is of another dialect.
Opcode getOpcode(mlir::Operation *op);

/// The opcode of the op that defines `value`, or `Foreign` for an argument.
inline Opcode getOpcode(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  return op ? getOpcode(op) : Opcode::Foreign;
}

/// Whether the first two operands of an ALU op may be swapped.
bool isCommutative(Opcode opcode);

/// The zero-extended bits of `value`, if it is a `nir.constant`.
std::optional<uint64_t> getConstantBits(mlir::Value value);

/// Any ALU op: `if (auto alu = dyn_cast<AluOp>(op))`.
class AluOp : public mlir::OpState {
public:
  AluOp(std::nullptr_t = nullptr) : OpState(nullptr) {}
  explicit AluOp(mlir::Operation *op) : OpState(op) {}
  static bool classof(mlir::Operation *op) { return isAlu(nir::getOpcode(op)); }

  Opcode getOpcode() { return nir::getOpcode(getOperation()); }
  mlir::Value getOperand(unsigned index) { return (*this)->getOperand(index); }
  mlir::Value getResult() { return (*this)->getResult(0); }
  mlir::Type getType() { return getResult().getType(); }

  AluFlags getFlags() { return flags(); }
  void setFlags(AluFlags value) { flags() = value; }
  /// Whether the flags withhold any permission.
  bool isExact() { return has(flags(), restrictions); }
  /// Whether the flags and the shader's float controls grant all of `needed`.
  bool permits(Permission needed);

private:
  /// The flags are the only member of every ALU op's properties.
  AluFlags &flags() {
    return *(*this)->getPropertiesStorage().as<AluFlags *>();
  }
};

namespace detail {
mlir::LogicalResult verifyAluOp(mlir::Operation *op);
mlir::OpFoldResult foldAluOp(mlir::Operation *op,
                             llvm::ArrayRef<mlir::Attribute> operands);
} // namespace detail

namespace trait {
template <typename ConcreteOp>
struct Alu : mlir::OpTrait::TraitBase<ConcreteOp, Alu> {
  static mlir::LogicalResult verifyTrait(mlir::Operation *op) {
    static_assert(sizeof(typename ConcreteOp::Properties) == sizeof(AluFlags));
    return detail::verifyAluOp(op);
  }
  static mlir::OpFoldResult
  foldTrait(mlir::Operation *op, llvm::ArrayRef<mlir::Attribute> operands) {
    return detail::foldAluOp(op, operands);
  }
  bool getExact() { return AluOp(this->getOperation()).isExact(); }
  bool permits(Permission needed) {
    return AluOp(this->getOperation()).permits(needed);
  }
};
} // namespace trait

} // namespace nir

/// A pattern on AluOp matches every op with their trait.
template <>
struct mlir::OpRewritePattern<nir::AluOp>
    : mlir::detail::OpOrInterfaceRewritePatternBase<nir::AluOp> {
  using Base = OpRewritePattern;

  OpRewritePattern(MLIRContext *context, PatternBenefit benefit = 1,
                   ArrayRef<StringRef> generatedNames = {})
      : OpOrInterfaceRewritePatternBase(MatchTraitOpTypeTag(),
                                        TypeID::get<nir::trait::Alu>(), benefit,
                                        context, generatedNames) {
    // Freezing looks the trait up among the ops that are loaded.
    context->getOrLoadDialect<nir::NirDialect>();
  }
};

#include "Dialect/NIR/IR/Interfaces.h.inc"

#define GET_OP_CLASSES
#include "Dialect/NIR/IR/AluOps.h.inc"
#define GET_OP_CLASSES
#include "Dialect/NIR/IR/NonAluOps.h.inc"

#endif // IR3_DIALECT_NIR_IR_OPS_H
