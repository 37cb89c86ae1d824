//===- Compiler.h - From SPIR-V to a program --------------------*- C++ -*-===//
//
// The library's front door. Create a Compiler once, then compile from any
// number of threads:
//
//   llvm::Expected<std::unique_ptr<Compiler>> compiler = Compiler::create({});
//   CompileResult result = (*compiler)->compile(bytes);
//
// It never prints and never exits, and its memory stays bounded. It depends on
// neither the caller's stack size nor its floating-point environment. To see or
// change the IR on the way, use a CompilerInstance.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_COMPILER_H
#define IR3_COMPILER_COMPILER_H

#include "Compiler/CompiledShader.h"
#include "Compiler/Diagnostic.h"
#include "Compiler/Options.h"
#include "ISA/Program.h"

#include <memory>

namespace ir3 {

struct CompileResult {
  /// The code and its record as a struct, if the GPU is an Adreno.
  std::optional<adreno::Program> program;
  std::vector<Diagnostic> diagnostics;
  /// For any GPU. Null exactly if `diagnostics` holds an error.
  CompiledPtr compiled;
  bool fromCache = false;
  /// Whether the override directory has replaced any of the code.
  bool isOverridden = false;
  /// What a stage of a pipeline was compiled for in the end, unless it came
  /// from the cache.
  std::optional<TargetOptions> linkedTarget;

  /// Whether the shader was refused for needing what the target lacks.
  bool isUnsupported() const;
};

/// One shader of a graphics pipeline.
struct PipelineStage {
  llvm::StringRef spirv;
  ShaderOptions options;
};

struct LinkOptions {
  /// Whether varyings may be removed and moved. If not, each stage keeps the
  /// interface that it declares.
  bool optimizesVaryings = true;
};

class Compiler {
public:
  /// Fails for an unknown GPU, feature or pass, or a plugin that does not load.
  static llvm::Expected<std::unique_ptr<Compiler>>
  create(CompilerOptions options);
  ~Compiler();

  const CompilerOptions &getOptions() const;

  /// `spirv` is a binary module of either byte order and any alignment, or
  /// else nir or ir3 as `CompilerInstance::import` takes them. Equal arguments
  /// give equal programs, whatever was compiled before.
  CompileResult compile(llvm::StringRef spirv,
                        const ShaderOptions &shader = {}) const;

  /// Compiles all the stages of a pipeline with one layout, and so that they
  /// fit the GPU together. There is a result for each, and the programs work
  /// only with one another. If any fails they all do.
  std::vector<CompileResult> compileLinked(llvm::ArrayRef<PipelineStage> stages,
                                           LinkOptions link = {}) const;

private:
  class Impl;
  explicit Compiler(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl;
};

/// The override directory replaces this shader's code with NAME.asm, and that
/// of its binning variant with NAME.binning.asm. `linked` has the stages
/// with which its varyings were optimized, itself among them.
std::string getOverrideName(llvm::StringRef spirv, const ShaderOptions &shader,
                            const CompiledShader &compiled,
                            llvm::ArrayRef<PipelineStage> linked = {});

} // namespace ir3

#endif // IR3_COMPILER_COMPILER_H
