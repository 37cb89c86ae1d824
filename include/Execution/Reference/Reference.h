//===- Reference.h - What a script's results may be -----------------------===//
//
// Runs a script in the interpreter, and keeps beside each value all the others
// that Vulkan allows in its place. Another run of the script differs only where
// it leaves those bounds. docs/against.md gives the rules.
//
// The script has one pipeline and one dispatch or draw. A draw does not blend,
// shades each sample once, and has a depth test that always passes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_REFERENCE_REFERENCE_H
#define IR3_EXECUTION_REFERENCE_REFERENCE_H

#include "Execution/Amber/Runner.h"
#include "Execution/Interpreter/Interpreter.h"

#include "llvm/ADT/BitVector.h"

namespace ir3::exec {

struct Difference {
  const amber::Buffer *buffer;
  uint64_t offset;
  unsigned bytes;
  bool isFloat;
  /// The bits of the value.
  uint64_t expected, actual;
  /// How far from `expected` it may lie, on the side where `actual` does.
  double tolerance;
  /// FILE:LINE of the store, or empty.
  std::string where;
};

/// Counts results, each of which is one scalar that the shader wrote.
struct Verdict {
  uint64_t agreed = 0;
  uint64_t undefined = 0;
  /// These hang on rounding or on the order of atomics, or have bounds so wide
  /// that staying within them shows nothing.
  uint64_t unstable = 0;
  /// Includes the words that changed although the shader does not write them.
  uint64_t different = 0;
  /// The first 16.
  std::vector<Difference> differences;
};

struct ReferenceOptions {
  InterpreterOptions interpreter;
  /// The stage under test.
  Stage stage = Stage::Compute;
  /// A real driver: allow for its rasterizer, tessellator and texture filtering
  /// too.
  bool isOtherDevice = false;
  /// The vertex shader under test divides its position by w and stores its
  /// point size as a half. The position is compared with that division undone.
  bool storesWindowPosition = false;
  /// The sampler takes a level with 8 bits of fraction, and a cube's
  /// coordinates already projected on a face, so that is what it takes
  /// differences of.
  bool hasCoarseSampler = false;
};

class Reference {
public:
  /// `stages` are verified modules straight from the importer, one for each
  /// shader of the pipeline. They and the script must outlive the result.
  static llvm::Expected<std::unique_ptr<Reference>>
  run(const amber::Script &script, llvm::ArrayRef<mlir::ModuleOp> stages,
      const ReferenceOptions &options);
  ~Reference();

  /// One bit for each op of the stage under test, in walk order, without
  /// functions, constants and terminators. It is set if some invocation runs
  /// the op however it rounds.
  const llvm::BitVector &getReached() const;

  /// The results whose value is defined and usefully bounded.
  uint64_t getNumComparable() const;

  /// False if the run did something after which Vulkan promises nothing about
  /// other results or about finishing. It may then have been cut short.
  bool isWellBehaved() const { return getMisbehavior().empty(); }
  /// The first such thing, as a message with its place.
  llvm::StringRef getMisbehavior() const;

  /// Whether the shader itself stores, branches on or indexes with a value that
  /// may be undefined, so that compiled code is not at fault for doing so.
  bool actsOnUndefined() const;

  /// `other` has run the same script.
  Verdict compare(const amber::Runner &other) const;

private:
  struct State;
  explicit Reference(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_REFERENCE_REFERENCE_H
