//===- Patterns.h - The patterns that select ir3 for nir --------*- C++ -*-===//
//
// A pattern is a function from one op to the instructions that compute it:
//
//   static LogicalResult selectNegation(nir::FNegOp op, Selector &s) {
//     Value input = s.get(op.getInput());
//     return s.define(op, s.alu(Opcode::AbsnegF, {neg(input)}));
//   }
//
//   patterns.add("negation", selectNegation);
//
// A pattern that does not apply fails before it emits anything. The highest
// benefit is tried first, and among equals the latest, so a pattern that is
// added to the defaults overrides them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_PATTERNS_H
#define IR3_CONVERSION_NIRTOIR3_PATTERNS_H

#include "Dialect/NIR/IR/Ops.h"
#include "Support/Extensions.h"
#include "Support/Patterns.h"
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
  void add(PatternName name, mlir::LogicalResult (*pattern)(Op, Selector &),
           mlir::PatternBenefit benefit = 1) {
    addFor<Op>(
        name,
        [pattern](mlir::Operation *op, Selector &selector) {
          return pattern(llvm::cast<Op>(op), selector);
        },
        benefit);
  }

  /// Adds one pattern for each of `Ops`, which may be of any dialect.
  /// `nir::AluOp` stands for all ALU ops.
  template <typename... Ops>
  void addFor(PatternName name, Pattern pattern,
              mlir::PatternBenefit benefit = 1) {
    entries.push_back({name, std::move(pattern), benefit});
    (index<Ops>(), ...);
  }

  /// A pattern without a name is called after the op that it selects.
  template <typename Op>
  void add(mlir::LogicalResult (*pattern)(Op, Selector &),
           std::source_location where = std::source_location::current()) {
    add({"", where}, pattern);
  }
  template <typename... Ops>
  void addFor(Pattern pattern,
              std::source_location where = std::source_location::current()) {
    addFor<Ops...>({"", where}, std::move(pattern));
  }

  /// Keeps `--bisect` from skipping the patterns so far, but for those named,
  /// whose ops another pattern also selects correctly.
  void requireAllBut(llvm::ArrayRef<llvm::StringRef> names);

  /// Runs at the top of the shader, before any op is selected.
  void addPrologue(Hook hook) { prologues.push_back(std::move(hook)); }

private:
  friend class Selector;

  struct Entry {
    PatternName name;
    Pattern pattern;
    mlir::PatternBenefit benefit;
    bool isOptional = true;
  };

  /// These enter the last entry in `byOp`.
  template <typename Op>
  void index() {
    if constexpr (std::is_same_v<Op, nir::AluOp>)
      indexForAlu();
    else
      indexFor(mlir::TypeID::get<Op>());
  }
  void indexFor(mlir::TypeID op);
  void indexForAlu();

  std::vector<Entry> entries;
  /// Positions in `entries`, in the order in which they are tried.
  llvm::DenseMap<mlir::TypeID, llvm::SmallVector<unsigned, 4>> byOp;
  llvm::SmallVector<Hook> prologues;
};

/// A plugin's patterns join those of `convert-nir-to-ir3`, after the defaults.
inline constexpr ExtensionPoint<SelectionPatterns &> selectionExtensions{
    "convert-nir-to-ir3"};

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
