//===- Runner.h - Carries out a script's commands -------------------------===//
//
// The runner holds the buffers and drives the device. What runs the shaders is
// up to its caller, so one script can check any level of the compiler.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_AMBER_RUNNER_H
#define IR3_EXECUTION_AMBER_RUNNER_H

#include "Execution/Amber/Script.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

namespace ir3::exec::amber {

/// Called for each draw and dispatch, with the command's line. The executor is
/// used only until the next call.
using ExecutorSource =
    llvm::function_ref<llvm::Expected<Executor &>(const Pipeline &, unsigned)>;

class Runner {
public:
  /// Allocates and fills the buffers.
  explicit Runner(const Script &script);

  /// Goes on after a failed expectation, and stops at any other error. Returns
  /// a list of errors, each reading "FILE:LINE: message".
  llvm::Error run(ExecutorSource getExecutor);

  llvm::ArrayRef<uint8_t> getContents(const Buffer &buffer) const {
    return allocations[buffer.index].bytes;
  }

  /// The first level of an image or attachment, as a PNG file.
  llvm::Expected<std::string> getPNG(const Buffer &buffer) const;

private:
  class Execution;

  ImageView getImage(const Buffer &buffer, uint32_t baseLevel = 0) const;

  const Script &script;
  Memory memory;
  std::vector<BufferRange> allocations;
};

} // namespace ir3::exec::amber

#endif // IR3_EXECUTION_AMBER_RUNNER_H
