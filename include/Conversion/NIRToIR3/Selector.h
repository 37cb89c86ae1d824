//===- Selector.h - What a selection pattern works with ---------*- C++ -*-===//
//
// Each nir value maps to a list of registers: one for a scalar, one for each
// element of a vector, and the low and the high word for an i64. Types of up to
// 16 bits take half registers, but an i1 takes a full one before a5xx. An i1 is
// 0 or 1, and the upper bits of an i8 are undefined.
//
// Patterns need not care whether an operand fits its slot, nor avoid dead or
// repeated instructions. Later passes see to all three.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_SELECTOR_H
#define IR3_CONVERSION_NIRTOIR3_SELECTOR_H

#include "Conversion/NIRToIR3/Patterns.h"
#include "Conversion/Selection/SelectorBase.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Target/Attribute.h"

namespace ir3 {

inline bool isHalf(mlir::Value reg) { return getRegister(reg).half; }

/// The type that moves the elements of a nir type as plain bits.
adreno::Type getBitsType(mlir::Type type);

/// Which lanes take the first edge of a branch.
struct BranchCondition {
  BranchKind kind = BranchKind::If;
  /// Predicates, each perhaps inverted.
  llvm::SmallVector<Source, 2> predicates;
  bool uniform = false;
};

class Selector final : public Builder, public SelectorBase {
  using Value = mlir::Value;

public:
  Selector(mlir::OpBuilder &builder, const Target &target,
           mlir::func::FuncOp function, ShaderOp result,
           const SelectionPatterns &patterns);

  const Target &target;
  const adreno::GPU &gpu;
  ShaderOp result;
  /// The ABI record, which patterns fill in as they go.
  adreno::ProgramInfo &info;

  //===--------------------------------------------------------------------===//
  // Values

  /// The register for an i1.
  Register getBooleanRegister() const {
    return Register::general(gpu.boolBits == 16);
  }
  /// The register for one element of a nir type.
  Register getElementRegister(mlir::Type type) const;
  /// The registers that hold values of these nir types.
  llvm::SmallVector<Register, 4> getRegisters(mlir::TypeRange types) const;

  /// Unlike the Builder's, these are made once and usable in all of the body.
  Value imm(uint32_t bits, bool half = false);
  Value floatImm(float number, bool half = false);
  Value constant(unsigned dword);
  Value undef(Register reg = {});

  /// The registers in which the hardware leaves a system value.
  mlir::ResultRange systemValue(adreno::SystemValue value);
  /// The four registers of a vertex attribute.
  mlir::ResultRange attribute(unsigned location);

  /// One of the `adreno::driver_param`s.
  Value driverParam(unsigned dword);
  /// A dword of one of the blocks in `info.consts`. The first call places the
  /// block, with room for `dwords`.
  Value readDriverBlock(adreno::DriverBlock &block, unsigned dwords,
                        unsigned dword);

  //===--------------------------------------------------------------------===//
  // Instructions

  /// An instruction with `count` results, whose sources are named by role.
  InstOp emit(adreno::Opcode opcode, Register result, unsigned count,
              llvm::ArrayRef<std::pair<adreno::Role, Source>> sources,
              const InstDesc &desc = {});

  /// Gives 1 or 0. `opcode` is cmps.f, cmps.s or cmps.u.
  Value compare(adreno::Opcode opcode, adreno::Condition condition, Source a,
                Source b, Register result);
  Value compare(adreno::Opcode opcode, adreno::Condition condition, Source a,
                Source b) {
    return compare(opcode, condition, a, b, getBooleanRegister());
  }
  /// An integer instruction whose result may have another size than its
  /// sources. It is widened by the sign of `opcode`.
  Value aluResized(adreno::Opcode opcode, Register result,
                   llvm::ArrayRef<Source> sources);
  /// `condition` is a register of any size, and true unless it is zero.
  Value select(Value condition, Value ifTrue, Value ifFalse);

  /// Integer arithmetic at the size of the operands. Immediates are folded.
  Value add(Value a, Value b);
  Value add(Value a, uint32_t b) { return add(a, imm(b, isHalf(a))); }
  Value multiply(Value a, Value b);
  /// Shifts left, or arithmetically right if `amount` is negative.
  Value shift(Value a, int amount);
  /// Zero-extends or truncates.
  Value resize(Value a, bool half);
  /// An address of one word or two, plus an unsigned 32-bit number.
  Values addToAddress(llvm::ArrayRef<Value> address, Value offset);

  /// a0.x, from a half register.
  Value toA0(Value index);
  /// a1.x, holding `number`.
  Value toA1(unsigned number);

  //===--------------------------------------------------------------------===//
  // Control flow

  /// A nir i1 as a predicate, which may be inverted.
  Source getPredicate(Value boolean);
  /// The cheapest way to branch on a nir i1.
  BranchCondition getCondition(Value boolean);

  /// A block that is not laid out until it is started.
  mlir::Block *createBlock(llvm::ArrayRef<Register> arguments = {});
  /// These end the current block.
  void jump(const Edge &edge) override;
  void branch(const BranchCondition &condition, const Edge &taken,
              const Edge &other);

  /// Runs `body` in the lanes that take the branch. The result is what it
  /// returns there, and `otherwise` in the other lanes.
  mlir::ValueRange ifThen(const BranchCondition &condition,
                          llvm::function_ref<Values()> body,
                          const Values &otherwise = {});

  //===--------------------------------------------------------------------===//
  // The shader as a whole

  /// Sets one component of an output that is read at the end of the shader.
  void setOutput(adreno::Semantic semantic, unsigned location,
                 unsigned component, Value value, unsigned index = 0);
  /// For a shader that chains to another: what goes in r0.x onward.
  Values chainedValues;

  void needHelpers(adreno::HelperLanes helpers) {
    info.fragment.helpers = std::max(info.fragment.helpers, helpers);
  }

  /// Selects all of `function`.
  mlir::LogicalResult run();

private:
  struct Output {
    adreno::RegisterOutput slot;
    std::array<Value, 4> components;
  };

  void appendRegisterTypes(mlir::Type type,
                           llvm::SmallVectorImpl<mlir::Type> &types) override;
  void branchOn(Boolean condition, const Edge &first,
                const Edge &second) override;
  void branchNever(mlir::Block *never, const Edge &always) override;

  void emitExit();
  mlir::ResultRange getInput(InputKind kind, unsigned index, Register reg,
                             unsigned count);

  llvm::SmallVector<InputOp> inputs;
  llvm::SmallVector<Output, 8> outputs;
};

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_SELECTOR_H
