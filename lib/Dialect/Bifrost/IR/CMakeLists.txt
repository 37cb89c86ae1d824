ir3_add_library(IR3BifrostDialect
  Builder.cpp
  Code.cpp
  Dialect.cpp
  Ops.cpp
  Properties.cpp
  Shape.cpp
  Sources.cpp
  Syntax.cpp
  Verifiers.cpp

  PCH Bifrost
  DEPENDS IR3BifrostDialectIncGen IR3BifrostISAGenerated
  LINK
  IR3BifrostISA
  IR3BifrostTarget
  IR3MachineDialect
  MLIRControlFlowInterfaces
  MLIRIR
  MLIRSideEffectInterfaces
)
