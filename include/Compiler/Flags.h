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
// --layout, --check, those for plugins, passes and caches, and MLIR's for
// printing and timing.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_FLAGS_H
#define IR3_COMPILER_FLAGS_H

#include "Compiler/Options.h"

#include <memory>

namespace llvm::cl {
class OptionCategory;
} // namespace llvm::cl

namespace ir3 {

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

  /// Whether --gpu was given.
  bool namesGPU() const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace ir3

#endif // IR3_COMPILER_FLAGS_H
