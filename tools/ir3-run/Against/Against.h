//===- Against.h - Check a shader on generated inputs -----------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_RUN_AGAINST_AGAINST_H
#define IR3_TOOLS_IR3_RUN_AGAINST_AGAINST_H

#include "../Engine.h"

#include "Execution/Inputs/Scene.h"

namespace ir3::run {

/// What the command line asks of one shader.
struct Request {
  /// Its script is a placeholder.
  const Job &settings;
  std::string path;
  ShaderOptions shader;
  exec::inputs::GivenInputs given;
  /// The installed driver is compared too.
  bool usesVulkan = false;
  bool bisects = false;
  uint64_t seed = 0;
  /// How many inputs to try; 0 leaves it to the search.
  unsigned tries = 0;
  /// Where a failure is written as a script, if anywhere.
  std::string failurePath;
};

struct Outcome {
  /// `Refused` is a shader that does not compile for the GPU.
  enum Kind : uint8_t { Agrees, Differs, NotCompared, Refused, Failed };

  Kind kind = NotCompared;
  /// The first difference, or why nothing was compared.
  std::string message;
  uint64_t inputs = 0;
  /// Of the shader's ops, in the runs that were compared.
  uint64_t reached = 0, ops = 0;
  /// Results, over those runs.
  uint64_t agreed = 0, undefined = 0, unstable = 0;
};

/// Whether an agreement covers so little that it should not be relied on.
inline bool isWeak(const Outcome &outcome) {
  return 2 * outcome.reached < outcome.ops ||
         4 * outcome.agreed < outcome.undefined + outcome.unstable;
}

Outcome checkShader(const Request &request);

/// A line of the table, without the path, and the reverse.
std::string toRow(const Outcome &outcome);
std::optional<Outcome> fromRow(llvm::StringRef row);

/// Checks each shader below `folder` in a process of its own, which is this
/// program with `arguments`, and prints the table. Failures are written into
/// `failureFolder`, if it is given. Returns `Agrees` only if some shader does
/// and none differs or fails.
llvm::Expected<Outcome::Kind>
checkFolder(llvm::StringRef folder, llvm::ArrayRef<llvm::StringRef> arguments,
            llvm::StringRef failureFolder, unsigned threads);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_AGAINST_AGAINST_H
