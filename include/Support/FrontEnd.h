//===- FrontEnd.h - From shader source to SPIR-V ----------------*- C++ -*-===//
//
// Khronos's tools do the work: glslangValidator, spirv-as and spirv-opt, found
// on the PATH and started without a shell. Their messages and line information
// are rewritten to refer to the file that the user wrote. MLIR's mlir-pdll
// is run in the same way, and so is our ir3-to-spirv, which stands beside the
// running program, LLVM's clang for OpenCL C, and dxc for HLSL if it is there.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_FRONTEND_H
#define IR3_SUPPORT_FRONTEND_H

#include "Support/DiskCache.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace ir3 {

enum class SourceLanguage {
  GLSL,
  SPIRVAssembly,
  SPIRVBinary,
  MLIR,
  HLSL,
  OpenCL
};

struct ShaderSource {
  SourceLanguage language = SourceLanguage::GLSL;
  /// For GLSL and HLSL: vert, tesc, tese, geom, frag or comp.
  std::string stage;
  /// Text, or the bytes of a binary module.
  std::string contents;
  /// Where `contents` starts. GLSL includes are looked for beside this file.
  std::string fileName = "<stdin>";
  unsigned firstLine = 1;
};

struct FrontEndOptions {
  /// spv1.0 to spv1.6, vulkan1.0 to vulkan1.3, or vulkan1.1spv1.4.
  std::string targetEnv = "vulkan1.3";
  /// Makes the source's lines reach the module.
  bool lineInfo = false;
  /// For upstream's MLIR: the kernel, if there are several. For HLSL: the
  /// function, if it is not `main`.
  std::string entry;
  /// For the preprocessor of GLSL or OpenCL C: "-DNAME=VALUE" and "-IFOLDER".
  std::vector<std::string> preprocessorFlags;
  /// spirv-opt's flags, such as "-O". It does not run if there are none.
  std::vector<std::string> optimizerFlags;
  /// If set, the tools' results are kept here, and used again for the same
  /// tool, arguments and input.
  std::string cacheDirectory;
  uint64_t cacheMaxBytes = DiskCache::defaultMaxBytes;
  /// Makes spirv-opt, if it runs, refuse an invalid module.
  bool validates = false;

  /// For clang: OpenCL's build options, such as "-cl-std=CL2.0".
  std::vector<std::string> kernelFlags;
};

/// Whether `bytes` start with the magic number, in either byte order.
bool isSPIRV(llvm::StringRef bytes);

/// Reads a shader. A binary module is known by its magic number or `.spv`,
/// MLIR by how it starts or by `.mlir` or `.mlirbc`, assembly by `.spvasm`,
/// OpenCL C by `.cl`, and GLSL by `stage` or an extension such as `.comp` or
/// `.comp.glsl`. HLSL is like GLSL, with a name that ends in `.hlsl`.
llvm::Expected<ShaderSource> readShaderSource(llvm::StringRef path,
                                              llvm::StringRef stage = "");

/// Returns the bytes of the SPIR-V module for `source`. An error in the source
/// reads "FILE:LINE: message". nir and ir3 stay as they are, since the compiler
/// takes them in place of SPIR-V.
llvm::Expected<std::string> compileToSPIRV(const ShaderSource &source,
                                           const FrontEndOptions &options = {});

/// Returns the patterns of a PDLL file in the pdl dialect. `prelude` is put at
/// the start of its first line.
llvm::Expected<std::string>
compilePDLL(llvm::StringRef path, llvm::StringRef prelude,
            llvm::ArrayRef<std::string> includeDirs);

} // namespace ir3

#endif // IR3_SUPPORT_FRONTEND_H
