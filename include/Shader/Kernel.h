//===- Kernel.h - How to call an OpenCL kernel ------------------*- C++ -*-===//
//
// To a back end, a kernel is a compute shader. This says what a driver must put
// into that shader's push constants and descriptors. It is the same for every
// GPU. docs/opencl.md describes it as JSON.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SHADER_KERNEL_H
#define IR3_SHADER_KERNEL_H

#include "Shader/Options.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <string>
#include <vector>

namespace ir3 {

struct KernelSampler {
  /// Numbered as in SPIR-V.
  enum class Addressing : uint8_t {
    None,
    ClampToEdge,
    Clamp,
    Repeat,
    MirroredRepeat,
  };

  Addressing addressing = Addressing::None;
  bool normalized = false;
  bool linear = false;

  bool operator==(const KernelSampler &) const = default;
};

struct KernelArgument {
  enum class Kind : uint8_t {
    /// A scalar, a vector or a struct, in OpenCL C's layout.
    Value,
    /// A global or constant pointer: a device address of 64 bits.
    Buffer,
    /// A local pointer: an offset of 32 bits into workgroup memory.
    Local,
    Image,
    Sampler,

    // The rest are hidden: the driver supplies them.

    /// Three words.
    GlobalOffset,
    /// One word.
    WorkDimensions,
    /// The address of a copy of `KernelInfo::constantData`.
    ConstantData,
    /// The address of the buffer that `printf` fills.
    PrintfBuffer,
    /// Two words: the channel order and the data type of `image`, numbered as
    /// in SPIR-V.
    ImageFormat,
    /// A sampler that the program defines.
    ConstantSampler,
  };

  Kind kind = Kind::Value;
  /// Empty if the module does not say.
  std::string name;
  /// Its place in the block of arguments. Images and samplers have none, and
  /// nor has a local argument with a `capacity`.
  uint32_t offset = 0, size = 0;
  /// Of a local argument: what its offset must be a multiple of, or else the
  /// bytes that the kernel was compiled to keep for it.
  uint32_t align = 0, capacity = 0;
  /// Of an image or a sampler, in set 0.
  uint32_t binding = 0;
  DescriptorKind descriptor = DescriptorKind::UniformBuffer;
  /// The number of an argument.
  uint32_t image = 0;
  KernelSampler sampler;

  bool isHidden() const { return kind >= Kind::GlobalOffset; }
  bool operator==(const KernelArgument &) const = default;
};

struct KernelInfo {
  /// This much of the block is pushed. A longer block is also bound, whole, as
  /// the uniform buffer at binding 0 of set 0.
  static constexpr uint32_t maxPushedBytes = 256;
  static constexpr uint32_t maxBlockBytes = 4096;
  /// What the address of `constantData` must be a multiple of.
  static constexpr uint32_t dataAlign = 128;

  std::string name;
  /// The kernel's parameters in order, and then the hidden ones.
  std::vector<KernelArgument> arguments;
  uint32_t blockBytes = 0;
  /// The kernel's own workgroup memory. Local arguments go after it.
  uint32_t localBytes = 0;
  /// Zeros if the dispatch gives it.
  std::array<uint32_t, 3> workgroupSize = {};
  /// It was compiled on the promise that the global offset is zero.
  bool noGlobalOffset = false;

  /// The program's constants, as far as the kernel uses them.
  std::vector<uint8_t> constantData;
  /// The offsets of the 64-bit numbers there to which its address is added.
  std::vector<uint32_t> relocations;

  bool operator==(const KernelInfo &) const = default;
};

/// The descriptors and push constants that the kernel's shader has.
PipelineLayout getLayout(const KernelInfo &info);

/// Sets what one of OpenCL's build options, such as "-cl-mad-enable", means for
/// the compiler. Returns whether it is an option that we take.
bool applyKernelFlag(TargetOptions &options, llvm::StringRef flag);

/// What JSON calls each enumerator, in order.
llvm::ArrayRef<llvm::StringLiteral> getNames(KernelArgument::Kind);
llvm::ArrayRef<llvm::StringLiteral> getNames(KernelSampler::Addressing);

/// Leaves out what has its default value.
llvm::json::Value toJSON(const KernelInfo &info);
/// Also checks that every offset and number refers to something.
bool fromJSON(const llvm::json::Value &json, KernelInfo &info,
              llvm::json::Path path);

} // namespace ir3

#endif // IR3_SHADER_KERNEL_H
