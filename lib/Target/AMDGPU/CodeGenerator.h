//===- CodeGenerator.h - The door to LLVM's AMDGPU back end -----*- C++ -*-===//
//
// Loading LLVM takes longer than compiling for Adreno, so the code generator is
// a shared library that is opened on first use. It has its own MLIR and LLVM,
// and so no type of theirs may pass through here.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_AMDGPU_CODEGENERATOR_H
#define IR3_LIB_TARGET_AMDGPU_CODEGENERATOR_H

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace ir3::amd {

/// `Numbered` is assembly whose `.loc` lines give the place of an op in a walk
/// of the source, counted from 1.
enum class Format : uint8_t { LLVM, Assembly, Numbered, Object };
/// The stage of the hardware that runs the shader.
enum class HardwareStage : uint8_t { Vertex, Primitive, Pixel, Compute };

struct Request {
  /// Ops of the LLVM dialect.
  std::string_view source;
  std::string_view gpu;
  unsigned waveSize = 64;
  HardwareStage stage = HardwareStage::Compute;
  Format format = Format::Object;
};

struct Reply {
  std::string bytes;
  /// Filled in for an object.
  std::map<std::string, uint64_t> statistics;
  /// Empty if all went well.
  std::string error;
};

extern "C" void ir3GenerateAMDGPU(const Request &request, Reply &reply);

} // namespace ir3::amd

#endif // IR3_LIB_TARGET_AMDGPU_CODEGENERATOR_H
