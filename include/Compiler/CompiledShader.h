//===- CompiledShader.h - What any back end emits ---------------*- C++ -*-===//
//
// Bytes, named statistics and a record. It never changes, so threads may share
// it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_COMPILEDSHADER_H
#define IR3_COMPILER_COMPILEDSHADER_H

#include "Shader/Stage.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace adreno {
struct Program;
} // namespace adreno

namespace ir3 {

struct KernelInfo;

struct NamedCount {
  /// Its column in the table of `ir3-stats`.
  llvm::StringRef name;
  /// Absent if it does not apply to this shader.
  std::optional<uint64_t> value;
};

class CompiledShader {
public:
  virtual ~CompiledShader();

  virtual llvm::StringRef getGPU() const = 0;
  virtual Stage getStage() const = 0;

  /// What a driver loads.
  virtual llvm::StringRef getBytes() const = 0;
  /// The position-only form of a vertex shader, or null.
  virtual const CompiledShader *getBinning() const { return nullptr; }
  /// One for each of `Backend::getColumns`, in any order.
  virtual std::vector<NamedCount> getStatistics() const = 0;

  /// An object with `version`, `gpu`, `stats`, the record `abi` and the code.
  virtual llvm::json::Value toJSON() const = 0;
  /// The same, with whatever else a copy needs in order to be listed.
  virtual llvm::json::Value toStoredJSON() const;

  /// The assembly, with statistics under `title` as comments.
  virtual llvm::Expected<std::string>
  getListing(llvm::StringRef title) const = 0;
  /// Fails unless the back end compiles through LLVM.
  virtual llvm::Expected<std::string> getLLVMIR() const;

  /// What `--check` asks of finished code.
  virtual llvm::Error check() const { return llvm::Error::success(); }

  /// The same with its record as a struct, if it is for an Adreno.
  virtual const adreno::Program *getProgram() const { return nullptr; }

  /// How to pass the arguments, if it is an OpenCL kernel; else null.
  const KernelInfo *getKernel() const { return kernel.get(); }

  /// `json`, which describes this shader, with that under the key `kernel`.
  llvm::json::Value addKernelTo(llvm::json::Value json) const;

  /// The compiler calls this before it hands the shader out, so a back end need
  /// not know of kernels.
  void setKernel(const KernelInfo &info) const;

private:
  mutable std::shared_ptr<const KernelInfo> kernel;
};

using CompiledPtr = std::shared_ptr<const CompiledShader>;

/// Bytes that `loadShader` reads in this and every later release.
std::string storeShader(const CompiledShader &shader);

/// Reads what `storeShader` or `--emit=json` wrote. Only the former has a
/// checksum, by which any damage is found.
llvm::Expected<CompiledPtr> loadShader(llvm::StringRef bytes);

} // namespace ir3

#endif // IR3_COMPILER_COMPILEDSHADER_H
