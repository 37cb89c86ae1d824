ir3_add_library(IR3Selection
  ControlFlow.cpp
  PatternSet.cpp
  SelectorBase.cpp
  Tiles.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen
  LINK
  IR3NIRAnalysis
  IR3Patterns
)
