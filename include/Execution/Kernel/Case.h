//===- Case.h - Runs of OpenCL kernels, with their results ------*- C++ -*-===//
//
// A case is to a kernel what an Amber script is to a shader. docs/opencl.md
// describes its JSON.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_KERNEL_CASE_H
#define IR3_EXECUTION_KERNEL_CASE_H

#include "Execution/Device/Executor.h"
#include "Shader/Kernel.h"

namespace ir3::exec::kernel {

/// One of OpenCL C's scalar types.
struct ElementType {
  llvm::StringRef name = "uchar";
  unsigned bytes = 1;
  bool isSigned = false, isFloat = false;

  /// The bits of the element that starts at `at`.
  uint64_t load(const uint8_t *at) const;
  /// For a float.
  double toDouble(uint64_t bits) const;
  std::string toString(uint64_t bits) const;
};

struct Argument {
  KernelArgument::Kind kind = KernelArgument::Kind::Value;
  ElementType type;
  uint32_t bytes = 0;
  /// Either may be shorter than the whole.
  std::vector<uint8_t> data, expect;
  /// If 3, every fourth element is padding.
  uint32_t width = 1;
  double ulp = 0, absolute = 0;

  // For an image.
  Format format;
  ImageDim dim = ImageDim::Dim2D;
  /// The layers of an array are its depth.
  std::array<uint32_t, 3> size = {1, 1, 1};
  /// Numbered as in SPIR-V.
  uint32_t channelOrder = 0, dataType = 0;

  KernelSampler sampler;
};

struct Run {
  std::string name, kernel;
  unsigned dimensions = 1;
  std::array<uint32_t, 3> global = {1, 1, 1}, offset = {};
  /// Zeros if any size will do.
  std::array<uint32_t, 3> local = {};
  std::vector<Argument> arguments;
};

struct Case {
  /// Paths, each of which must pass every run.
  std::vector<std::string> modules;
  /// How to compile those that are OpenCL C.
  std::vector<std::string> buildOptions;
  std::vector<Run> runs;
};

/// Modules are looked for beside `fileName`, which starts each error.
llvm::Expected<Case> parseCase(llvm::StringRef text, llvm::StringRef fileName);

/// Plays the driver's part: passes the arguments as `kernel` describes,
/// dispatches, and checks the results. What `printf` wrote goes to `output`.
llvm::Error launch(const Run &run, const KernelInfo &kernel, Executor &executor,
                   llvm::raw_ostream &output);

/// Describes the first element of `actual` that is not as `argument` expects.
llvm::Error checkResult(const Argument &argument,
                        llvm::ArrayRef<uint8_t> actual);

/// Formats the entries of a printf buffer, whose strings are in `memory`.
llvm::Error printEntries(llvm::ArrayRef<uint8_t> buffer, Memory &memory,
                         llvm::raw_ostream &output);

} // namespace ir3::exec::kernel

#endif // IR3_EXECUTION_KERNEL_CASE_H
