//===- Options.h - What a Compiler is asked to do ---------------*- C++ -*-===//
//
// CompilerOptions hold for the life of a Compiler; ShaderOptions come with each
// module. Both are plain values.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_OPTIONS_H
#define IR3_COMPILER_OPTIONS_H

#include "Shader/Options.h"
#include "Shader/Specialization.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mlir {
class PassManager;
} // namespace mlir

namespace ir3 {

class RewriteWatcher;

/// Passes to run beside one of the pipeline's own, or in its place.
struct PassInsertion {
  enum class Side : uint8_t {
    Before,
    After,
    /// The passes run whenever the step would have, and must do its job.
    Instead,
  };

  Side side = Side::After;
  /// A step or a part of the pipeline, as `--list-passes` prints it.
  std::string anchor;
  /// In MLIR's pipeline syntax: "my-pass{limit=3},cse".
  std::string passes;
};

/// Algebraic rules, in the language of docs/rules.md.
struct RuleFile {
  /// Names it in diagnostics.
  std::string name;
  std::string text;
};

struct CompilerOptions {
  TargetOptions target;

  /// Shared libraries. They stay loaded for the life of the process, but only
  /// the compilers that name them get their passes, patterns and back ends.
  std::vector<std::string> passPlugins;
  std::vector<std::string> dialectPlugins;
  std::vector<PassInsertion> insertions;
  /// Optional steps to leave out. A pass's name stands for all its steps.
  std::vector<std::string> disabledPasses;
  /// Verifies the IR after every pass, and runs the back end's checks
  /// of its own work.
  bool check = false;

  /// Where finished programs are kept between processes. Empty for nowhere.
  std::string cacheDirectory;
  uint64_t cacheMaxBytes = uint64_t(256) << 20;
  /// Holds assembly that replaces the code of shaders, see `getOverrideName`.
  std::string overrideDirectory;

  /// Takes what the debug switches print, while the call that
  /// compiles lasts.
  std::function<void(llvm::StringRef)> log;
  /// Sees each pass manager before its first run, to add instrumentation.
  std::function<void(mlir::PassManager &)> configurePassManager;

  /// Tried in order, before the built-in ones.
  std::vector<RuleFile> rules;

  /// Sees each attempt at a rewrite. The cache is then not used.
  std::shared_ptr<RewriteWatcher> rewriteWatcher;
};

struct ShaderOptions {
  /// Names the module in diagnostics.
  std::string name = "<spirv>";
  /// Together these choose the entry point, if there are several.
  std::string entry;
  std::optional<Stage> stage;
  std::vector<Specialization> specializations;
  /// Stands in for the Compiler's, since the layout and the neighbouring stages
  /// differ from one pipeline to the next.
  std::optional<TargetOptions> target;
  /// Keeps source lines and names in the IR. Never changes the code.
  bool debugInfo = false;
};

/// Sets a member of `options` by its key in the `ir3.target` attribute, from
/// "NAME" or "NAME=VALUE". Dashes may stand for underscores. `chip_id` sets the
/// GPU. Any back end's option is taken, since the GPU may be named later.
llvm::Error setTargetOption(TargetOptions &options, llvm::StringRef setting);

/// Applies switches such as "spillall,nopreamble,nocache".
llvm::Error setDebugSwitches(CompilerOptions &options, llvm::StringRef names);

/// Reads files into `options.rules`.
llvm::Error addRuleFiles(CompilerOptions &options,
                         llvm::ArrayRef<std::string> paths);

/// Reads "ID=VALUE".
llvm::Expected<Specialization> parseSpecialization(llvm::StringRef text);

/// Reads the `.spec` file beside the shader at `path`, if there is one:
/// blur.comp.spec for blur.comp or blur.comp.spv, or else blur.spec for the
/// former. It holds ID=VALUE pairs, apart by commas or white space.
llvm::Expected<std::vector<Specialization>> readSpecFile(llvm::StringRef path);

} // namespace ir3

#endif // IR3_COMPILER_OPTIONS_H
