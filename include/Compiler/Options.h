//===- Options.h - What a Compiler is asked to do ---------------*- C++ -*-===//
//
// CompilerOptions hold for the life of a Compiler; ShaderOptions come with each
// module. Both are plain values.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_OPTIONS_H
#define IR3_COMPILER_OPTIONS_H

#include "Dialect/IR3/Target/Options.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mlir {
class PassManager;
} // namespace mlir

namespace ir3 {

/// Passes to run beside one of the pipeline's own.
struct PassInsertion {
  enum class Side : uint8_t { Before, After };

  Side side = Side::After;
  /// A step or a part of the pipeline, as `--list-passes` prints it.
  std::string anchor;
  /// In MLIR's pipeline syntax: "my-pass{limit=3},cse".
  std::string passes;
};

struct CompilerOptions {
  TargetOptions target;

  /// Shared libraries, which stay loaded for the life of the process.
  std::vector<std::string> passPlugins;
  std::vector<std::string> dialectPlugins;
  std::vector<PassInsertion> insertions;
  /// Optional steps to leave out. A pass's name stands for all its steps.
  std::vector<std::string> disabledPasses;
  /// Verifies the IR after every pass, and checks the register allocation and
  /// the hazards of the result.
  bool check = false;

  /// Where finished programs are kept between processes. Empty for nowhere.
  std::string cacheDirectory;
  uint64_t cacheMaxBytes = uint64_t(256) << 20;
  /// Holds assembly that replaces the code of shaders, see `getOverrideName`.
  std::string overrideDirectory;

  /// Takes what the `disasm` and `optmsgs` switches print, while the call that
  /// compiles lasts.
  std::function<void(llvm::StringRef)> log;
  /// Sees each pass manager before its first run, to add instrumentation.
  std::function<void(mlir::PassManager &)> configurePassManager;
};

/// A value for the specialization constant whose SpecId is `id`.
struct Specialization {
  uint32_t id = 0;
  /// Read according to the constant's type: "7", "-3", "1.5" or "true". A
  /// hexadecimal number gives the bits, whatever the type.
  std::string value;
  /// The `.spec` file that gave it, if any.
  std::string file;
};

struct ShaderOptions {
  /// Names the module in diagnostics.
  std::string name = "<spirv>";
  /// Together these choose the entry point, if there are several.
  std::string entry;
  std::optional<adreno::Stage> stage;
  std::vector<Specialization> specializations;
  /// Stands in for the Compiler's, since the layout and the neighbouring stages
  /// differ from one pipeline to the next.
  std::optional<TargetOptions> target;
  /// Keeps source lines and names in the IR. Never changes the code.
  bool debugInfo = false;
};

/// The row of the GPU table that `target` names, with its changes applied.
llvm::Expected<adreno::GPU> lookupGPU(const TargetOptions &target);

/// Sets a member of `options` by its key in the `ir3.target` attribute, from
/// "NAME" or "NAME=VALUE". Dashes may stand for underscores.
llvm::Error setTargetOption(TargetOptions &options, llvm::StringRef setting);

/// Applies switches such as "spillall,nopreamble,nocache".
llvm::Error setDebugSwitches(CompilerOptions &options, llvm::StringRef names);

/// Reads the JSON form that docs/tools.md describes. `name` starts each error.
llvm::Expected<PipelineLayout> parsePipelineLayout(llvm::StringRef json,
                                                   llvm::StringRef name);

/// Reads "ID=VALUE".
llvm::Expected<Specialization> parseSpecialization(llvm::StringRef text);

/// Reads the `.spec` file beside the shader at `path`, if there is one:
/// blur.comp.spec for blur.comp or blur.comp.spv, or else blur.spec for the
/// former. It holds ID=VALUE pairs, apart by commas or white space.
llvm::Expected<std::vector<Specialization>> readSpecFile(llvm::StringRef path);

llvm::StringRef getName(adreno::TessDomain domain);

/// "vert", "tesc", "tese", "geom", "frag" or "comp".
llvm::StringRef getExtension(adreno::Stage stage);
llvm::Expected<adreno::Stage> parseStage(llvm::StringRef extension);

} // namespace ir3

#endif // IR3_COMPILER_OPTIONS_H
