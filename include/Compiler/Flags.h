//===- Flags.h - The command line that all tools share ----------*- C++ -*-===//
//
// A tool declares its own options in a category of its own, and then:
//
//   int main(int argc, char **argv) {
//     llvm::InitLLVM init(argc, argv);
//     ir3::CompilerFlags flags;
//     flags.parse(argc, argv, "What the tool does", myCategory);
//     llvm::Expected<ir3::CompilerOptions> options = flags.getOptions();
//
// The flags are --gpu, --gpu-feature, -O, --ir3-debug, --target-option,
// --wave-size, --layout, --check, those for plugins, passes and caches, and
// MLIR's for printing and timing.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_FLAGS_H
#define IR3_COMPILER_FLAGS_H

#include "Compiler/Options.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace llvm::cl {
class OptionCategory;
} // namespace llvm::cl

namespace ir3 {

/// The shared flags, by what a tool must do in order to honour them.
enum class FlagGroup : uint8_t {
  /// --gpu.
  GPU,
  /// --gpu-feature and --abi.
  Features,
  /// What else a module records of its target: -O, --layout and so on.
  Target,
  /// --check.
  Check,
  /// Plugins, which may bring back ends as well as passes.
  Plugins,
  /// Steps inserted or disabled.
  Steps,
  /// MLIR's flags that watch passes run.
  Instruments,
  /// --count-rewrites and --explain-rewrite.
  Rewrites,
  Cache,
  Override,
};

class CompilerFlags {
public:
  CompilerFlags();
  ~CompilerFlags();

  /// Handles --help and --version, which show only these flags and those of
  /// `category`. Exits with 1 if the command line is malformed.
  void parse(int argc, char **argv, llvm::StringRef overview,
             llvm::cl::OptionCategory &category);

  /// What the flags make of `target`. The debug switches log to standard error.
  llvm::Expected<CompilerOptions> getOptions(TargetOptions target = {}) const;

  /// The `-cl-` flags, as clang takes them.
  std::vector<std::string> getKernelFlags() const;

  /// Options with the plugins and nothing else.
  CompilerOptions getPlugins() const;

  /// A flag that would be ignored is a mistake. These fail with "FLAG does not
  /// apply to MODE" if one was given that is in, or not in, one of `groups`.
  llvm::Error refuse(llvm::ArrayRef<FlagGroup> groups,
                     const llvm::Twine &mode) const;
  llvm::Error allowOnly(llvm::ArrayRef<FlagGroup> groups,
                        const llvm::Twine &mode) const;

  /// Writes what the flags have collected. To be called after compiling.
  llvm::Error finish() const;

  /// Whether --gpu was given.
  bool namesGPU() const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace ir3

#endif // IR3_COMPILER_FLAGS_H
