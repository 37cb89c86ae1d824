//===- Stage.cpp - The stages of a pipeline -------------------------------===//

#include "Shader/Stage.h"

#include "Support/Choice.h"

using namespace llvm;
using namespace ir3;

static constexpr StringLiteral extensions[] = {"vert", "tesc", "tese",
                                               "geom", "frag", "comp"};

ArrayRef<StringLiteral> ir3::getNames(Stage) {
  static constexpr StringLiteral names[] = {
      "vertex", "tess-control", "tess-eval", "geometry", "fragment", "compute"};
  return names;
}

ArrayRef<StringLiteral> ir3::getNames(TessDomain) {
  static constexpr StringLiteral names[] = {"none", "triangles", "quads",
                                            "isolines"};
  return names;
}

ArrayRef<StringLiteral> ir3::getNames(TessSpacing) {
  static constexpr StringLiteral names[] = {
      "unspecified", "equal", "fractional-odd", "fractional-even"};
  return names;
}

ArrayRef<StringLiteral> ir3::getNames(TessWinding) {
  static constexpr StringLiteral names[] = {"unspecified", "clockwise",
                                            "counter-clockwise"};
  return names;
}

StringRef ir3::getName(Stage stage) { return getNames(stage)[unsigned(stage)]; }

StringRef ir3::getName(TessDomain domain) {
  return getNames(domain)[unsigned(domain)];
}

StringRef ir3::getExtension(Stage stage) { return extensions[unsigned(stage)]; }

Expected<Stage> ir3::parseStage(StringRef extension) {
  return parseChoice<Stage>("stage", extension, extensions);
}

Expected<TessDomain> ir3::parseTessDomain(StringRef name) {
  return parseChoice<TessDomain>("domain", name, getNames(TessDomain()));
}
