ir3_add_library(IR3Prepare
  AddBinning.cpp
  Materialize.cpp
  OperandRules.cpp
  PredicateBranches.cpp

  PCH IR3
  DEPENDS IR3PrepareIncGen
  LINK
  IR3Analysis
  IR3Utils
  MLIRPass
)
