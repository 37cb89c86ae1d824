ir3_add_library(IR3BifrostTransforms
  FoldResults.cpp
  FoldSources.cpp
  Fuse.cpp
  Match.cpp
  PairUniforms.cpp
  Passes.cpp

  PCH Bifrost
  DEPENDS IR3BifrostTransformsIncGen
  LINK
  IR3BifrostDialect
  IR3Patterns
  MLIRPass
)
