//===- Measure.h - Compile many shaders into a table ------------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_STATS_MEASURE_H
#define IR3_TOOLS_IR3_STATS_MEASURE_H

#include "Table.h"

#include "Compiler/Compiler.h"
#include "Support/FrontEnd.h"

namespace ir3::stats {

struct ShaderFile {
  std::string path;
  /// What the table calls it.
  std::string name;

  auto operator<=>(const ShaderFile &) const = default;
};

/// Each of `paths` that is a file, and every `.spv`, `.mlir` and `.mlirbc`
/// below those that are folders, in the order of their names. `withSources`
/// adds the sources there.
llvm::Expected<std::vector<ShaderFile>>
findShaders(llvm::ArrayRef<std::string> paths, bool withSources);

/// Whether the name is that of GLSL, HLSL, OpenCL C or SPIR-V assembly.
bool isSourceName(llvm::StringRef path);

struct MeasureOptions {
  /// 0 for one on each core.
  unsigned threads = 1;
  /// How often to compile each shader again to time it.
  unsigned timedRuns = 0;
  /// For sources. Its `entry`, if not empty, also leaves out the entry points
  /// of other names.
  FrontEndOptions frontEnd;
  /// If set, only the rows that it has.
  const Table *only = nullptr;
};

struct Measurement {
  /// A line of column names, and a line for each entry point that compiled.
  std::string table;
  unsigned shaders = 0, failures = 0;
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
