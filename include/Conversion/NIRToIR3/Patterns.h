//===- Patterns.h - The patterns that select ir3 for nir --------*- C++ -*-===//
//
// A pattern is a function from one op to the instructions that compute it:
//
//   static LogicalResult selectNegation(nir::FNegOp op, Selector &s) {
//     Value input = s.get(op.getInput());
//     return s.define(op, s.alu(Opcode::AbsnegF, {neg(input)}));
//   }
//
//   patterns.add(selectNegation);
//
// A pattern that does not apply fails before it emits anything. Later patterns
// are tried first, so one that is added to the defaults overrides them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_PATTERNS_H
#define IR3_CONVERSION_NIRTOIR3_PATTERNS_H

#include "mlir/IR/BuiltinOps.h"

#include <functional>

namespace ir3 {

class Selector;

/// Holds no context and no target, so one set serves every shader and thread.
class SelectionPatterns {
public:
  using Pattern =
      std::function<mlir::LogicalResult(mlir::Operation *, Selector &)>;
  using Hook = std::function<void(Selector &)>;

  /// Adds a pattern for the op that its first parameter names.
  template <typename Op>
  void add(mlir::LogicalResult (*pattern)(Op, Selector &)) {
    addFor<Op>([pattern](mlir::Operation *op, Selector &selector) {
      return pattern(llvm::cast<Op>(op), selector);
    });
  }

  /// Adds one pattern for each of `Ops`, which may be of any dialect.
  template <typename... Ops>
  void addFor(const Pattern &pattern) {
    (patterns[mlir::TypeID::get<Ops>()].push_back(pattern), ...);
  }

  /// Runs at the top of the shader, before any op is selected.
  void addPrologue(Hook hook) { prologues.push_back(std::move(hook)); }

private:
  friend class Selector;
  llvm::DenseMap<mlir::TypeID, llvm::SmallVector<Pattern, 1>> patterns;
  llvm::SmallVector<Hook> prologues;
};

/// Constants, vectors and arrays in registers.
void populateValuePatterns(SelectionPatterns &patterns);
/// Arithmetic, logic, comparisons and selects.
void populateAluPatterns(SelectionPatterns &patterns);
void populateCastPatterns(SelectionPatterns &patterns);
/// `nir.if`, `nir.loop` and their terminators.
void populateControlFlowPatterns(SelectionPatterns &patterns);
/// Resources, and the pipeline layout that places them.
void populateDescriptorPatterns(SelectionPatterns &patterns);
/// Storage, global, workgroup and private memory, and barriers.
void populateMemoryPatterns(SelectionPatterns &patterns);
/// Push constants, uniform buffers and constant tables.
void populateUniformPatterns(SelectionPatterns &patterns);
/// The copies that ir3-promote-uniforms asks for, and the loads within them.
void populateUniformPromotionPatterns(SelectionPatterns &patterns);
/// Textures, storage images and input attachments.
void populateImagePatterns(SelectionPatterns &patterns);
/// The system values of compute and vertex shaders.
void populateSystemValuePatterns(SelectionPatterns &patterns);
/// Vertex attributes, and the outputs that stay in registers.
void populateRegisterIOPatterns(SelectionPatterns &patterns);
/// Varyings, derivatives, discards and the fragment's system values.
void populateFragmentPatterns(SelectionPatterns &patterns);
/// Votes, ballots, shuffles and scans.
void populateSubgroupPatterns(SelectionPatterns &patterns);
/// Tessellation and geometry shaders, and the stages that feed them.
void populatePrimitivePatterns(SelectionPatterns &patterns);

/// All of the above.
void populateNIRToIR3Patterns(SelectionPatterns &patterns);

/// Replaces the functions of `module` by one `ir3.shader`.
mlir::LogicalResult applySelectionPatterns(mlir::ModuleOp module,
                                           const SelectionPatterns &patterns);

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_PATTERNS_H
