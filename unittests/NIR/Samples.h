//===- Samples.h - Inputs for the property tests of nir -------------------===//
//
// A function to build ops in, and a way to run them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_UNITTESTS_NIR_SAMPLES_H
#define IR3_UNITTESTS_NIR_SAMPLES_H

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Prover/Samples.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace nir::test {

/// A module with one function, and a builder before its return.
struct Scratch {
  explicit Scratch(mlir::MLIRContext &context)
      : b(mlir::OpBuilder(&context), mlir::UnknownLoc::get(&context)),
        module(mlir::ModuleOp::create(b.getLoc())) {
    context.loadDialect<mlir::func::FuncDialect>();
    b.setInsertionPointToEnd(module->getBody());
    function = mlir::func::FuncOp::create(b, "main", b.getFunctionType({}, {}));
    b.setInsertionPointToEnd(function.addEntryBlock());
    end = mlir::func::ReturnOp::create(b);
    b.setInsertionPoint(end);
  }

  /// An op made as it is asked for, even if that is constant or invalid.
  mlir::Value create(Opcode opcode, mlir::Type type,
                     mlir::ValueRange operands) {
    auto *dialect = b.getContext()->getLoadedDialect<NirDialect>();
    return b
        .create(mlir::OperationState(
            b.getLoc(), dialect->getOperationName(opcode), operands, type))
        ->getResult(0);
  }

  Builder b;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp function;
  mlir::func::ReturnOp end;
};

/// The value of an expression of ALU ops, given what `known` has for its
/// leaves.
inline uint64_t run(mlir::Value value,
                    llvm::DenseMap<mlir::Value, uint64_t> &known,
                    FloatControls controls = FloatControls::None) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  if (std::optional<uint64_t> bits = getConstantBits(value))
    return *bits;
  mlir::Operation *op = value.getDefiningOp();
  llvm::SmallVector<uint64_t, 4> operands;
  for (mlir::Value operand : op->getOperands())
    operands.push_back(run(operand, known, controls));
  return known[value] = evaluate(getSignature(op, controls), operands);
}

} // namespace nir::test

#endif // IR3_UNITTESTS_NIR_SAMPLES_H
