ir3_add_library(IR3Transforms
  CSE.cpp
  DCE.cpp
  Fold.cpp
  FoldResults.cpp
  FoldSources.cpp
  Fuse.cpp
  Peepholes.cpp
  PoolImmediates.cpp

  PCH IR3
  DEPENDS IR3TransformsIncGen
  LINK
  IR3Patterns
  IR3Utils
  MLIRPass
)
