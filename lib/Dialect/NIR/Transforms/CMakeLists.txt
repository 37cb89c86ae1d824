ir3_add_library(IR3NIRTransforms
  Canonicalize.cpp
  CombineAccesses.cpp
  ConstantTables.cpp
  Costs.cpp
  DeadCode.cpp
  DivideByConstants.cpp
  FoldOffsets.cpp
  FuseFloats.cpp
  IfConvert.cpp
  InferReadonly.cpp
  Inline.cpp
  Link.cpp
  MoveCode.cpp
  Optimize.cpp
  PropagateInvariant.cpp
  Reassociate.cpp
  ReduceStrength.cpp
  RegroupMatrices.cpp
  RotateLoops.cpp
  SharedState.cpp
  ShortenSums.cpp
  Simplifier.cpp
  SimplifyControlFlow.cpp
  Unroll.cpp
  Utils.cpp
  Variables.cpp
  VarsToSSA.cpp

  PCH NIR
  DEPENDS IR3NIRTransformsIncGen
  LINK
  IR3NIRAnalysis
  IR3NIRRules
  MLIRPass
)
