//===- Measure.h - Compile many shaders into a table ------------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_STATS_MEASURE_H
#define IR3_TOOLS_IR3_STATS_MEASURE_H

#include "Compiler/Compiler.h"

namespace ir3::stats {

struct ShaderFile {
  std::string path;
  /// What the table calls it.
  std::string name;
  /// The entry point, where each has a row of its own.
  std::string entry;

  auto operator<=>(const ShaderFile &) const = default;
};

/// Each of `paths` that is a file, and every `.spv`, `.mlir` and `.mlirbc`
/// below those that are folders, in the order of their names. `withSources`
/// adds the GLSL and HLSL there.
llvm::Expected<std::vector<ShaderFile>>
findShaders(llvm::ArrayRef<std::string> paths, bool withSources);

/// Whether the name is that of GLSL, HLSL or SPIR-V assembly.
bool isSourceName(llvm::StringRef path);

struct MeasureOptions {
  /// 0 for one on each core.
  unsigned threads = 1;
  /// How often to compile each shader again to time it.
  unsigned timedRuns = 0;
  /// For sources: "-DNAME=VALUE" and "-IFOLDER".
  std::vector<std::string> preprocessorFlags;
  /// If not empty, only entry points of this name. HLSL starts at it.
  std::string entry;
};

struct Measurement {
  /// A line of column names, and a line for each entry point that compiled.
  std::string table;
  unsigned failures = 0;
  /// Those of the failures that need something the GPU lacks.
  unsigned unsupported = 0;
};

/// Prints diagnostics, in the order of `shaders`, and on a terminal the
/// progress. Even a crash costs only its shader's line.
Measurement measure(const Compiler &compiler,
                    llvm::ArrayRef<ShaderFile> shaders,
                    const MeasureOptions &options);

} // namespace ir3::stats

#endif // IR3_TOOLS_IR3_STATS_MEASURE_H
