ir3_add_library(IR3BifrostStages
  GroupIO.cpp
  LowerClipping.cpp
  LowerNoPerspective.cpp
  SplitVertex.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen IR3BifrostStagesIncGen
  LINK
  IR3NIRLowering
  IR3NIRTransforms
)
