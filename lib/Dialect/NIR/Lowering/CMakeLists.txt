ir3_add_library(IR3NIRLowering
  Accesses.cpp
  Address.cpp
  Atomics.cpp
  CarriedValues.cpp
  ChoosePairs.cpp
  Derivatives.cpp
  Division.cpp
  Expansion.cpp
  FloatOps.cpp
  FusedMultiplyAdd.cpp
  Int64.cpp
  IntegerOps.cpp
  LowerMemory.cpp
  Lowering.cpp
  NarrowIO.cpp
  NarrowRelaxed.cpp
  PairHalves.cpp
  Passes.cpp
  Scalarize.cpp
  ShortDivision.cpp
  StageState.cpp
  Subgroups.cpp
  SystemValues.cpp
  Textures.cpp
  Widen.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen IR3NIRLoweringIncGen
  LINK
  IR3NIR
  IR3NIRAnalysis
  IR3Patterns
  MLIRPass
  MLIRRewrite
)
