ir3_add_library(IR3NIRTransforms
  ConstantTables.cpp
  DeadCode.cpp
  DivideByConstants.cpp
  IfConvert.cpp
  Inline.cpp
  Optimize.cpp
  PropagateInvariant.cpp
  RuleMatch.cpp
  Rules.cpp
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
  MLIRPass
)
