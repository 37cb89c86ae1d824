//===- Modes.h - The jobs of ir3-translate ----------------------*- C++ -*-===//
//
// Each mode returns the whole of its output, so that nothing is written unless
// all went well.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_TRANSLATE_MODES_H
#define IR3_TOOLS_IR3_TRANSLATE_MODES_H

#include "Compiler/Flags.h"

#include "llvm/Support/Error.h"

namespace ir3::translate {

enum class Format : uint8_t {
  Assembly,
  Binary,
  LLVM,
  MLIR,
  JSON,
  Report,
  HTML
};

struct Job {
  const CompilerFlags &flags;
  CompilerOptions options;
  ShaderOptions shader;
  std::string input;
  /// The contents of `input`, if it is IR.
  std::string text;
  /// The other stages of the pipeline.
  std::vector<std::string> linked;
  /// For every stage, after those of its `.spec` file.
  std::vector<Specialization> specializations;
  std::string targetEnv;
  std::vector<std::string> preprocessorFlags;
  Format format = Format::Assembly;
  /// If not empty, the output is the IR after this step.
  std::string stopAfter;
  bool withSource = false;
  bool binning = false;
  bool splitInput = false;
  bool verifyDiagnostics = false;

  bool needsOrigins() const {
    return format != Format::Binary && (withSource || format >= Format::Report);
  }
};

using Output = llvm::Expected<std::string>;

/// A failure whose diagnostics have been printed.
class ReportedError : public llvm::ErrorInfo<ReportedError, llvm::StringError> {
public:
  ReportedError() : ErrorInfo("", llvm::inconvertibleErrorCode()) {}

  // NOLINTNEXTLINE(readability-identifier-naming): llvm::ErrorInfo names it.
  static inline char ID;
};

/// The GPU that the job's IR names, if it parses.
std::optional<std::string> findSavedGPU(const Job &job);

Output compileShader(const Job &job);
Output importShader(const Job &job);
Output compileIR(const Job &job);

Output assemble(const Job &job);
Output disassemble(const Job &job);

Output listGPUs(const Job &job);
Output listPasses(const Job &job);
Output listOptions(const Job &job);
Output listCapabilities(const Job &job);

} // namespace ir3::translate

#endif // IR3_TOOLS_IR3_TRANSLATE_MODES_H
