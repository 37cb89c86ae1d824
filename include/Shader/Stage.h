//===- Stage.h - The stages of a pipeline -----------------------*- C++ -*-===//

#ifndef IR3_SHADER_STAGE_H
#define IR3_SHADER_STAGE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace ir3 {

/// In pipeline order, and numbered as SPIR-V numbers its execution models.
enum class Stage : uint8_t {
  Vertex,
  TessControl,
  TessEval,
  Geometry,
  Fragment,
  Compute,
};

// Either tessellation stage may leave these to the other.
enum class TessDomain : uint8_t { None, Triangles, Quads, Isolines };
enum class TessSpacing : uint8_t {
  Unspecified,
  Equal,
  FractionalOdd,
  FractionalEven,
};
enum class TessWinding : uint8_t { Unspecified, Clockwise, CounterClockwise };

/// What JSON and flags call each enumerator, in order.
llvm::ArrayRef<llvm::StringLiteral> getNames(Stage);
llvm::ArrayRef<llvm::StringLiteral> getNames(TessDomain);
llvm::ArrayRef<llvm::StringLiteral> getNames(TessSpacing);
llvm::ArrayRef<llvm::StringLiteral> getNames(TessWinding);

/// Such as "tess-control".
llvm::StringRef getName(Stage stage);
llvm::StringRef getName(TessDomain domain);

/// "vert", "tesc", "tese", "geom", "frag" or "comp".
llvm::StringRef getExtension(Stage stage);
llvm::Expected<Stage> parseStage(llvm::StringRef extension);
llvm::Expected<TessDomain> parseTessDomain(llvm::StringRef name);

} // namespace ir3

#endif // IR3_SHADER_STAGE_H
