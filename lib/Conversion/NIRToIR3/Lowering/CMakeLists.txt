ir3_add_library(IR3TargetLowering
  BranchOnIndices.cpp
  Passes.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen IR3TargetLoweringIncGen
  LINK
  IR3NIRLowering
  IR3Target
)
