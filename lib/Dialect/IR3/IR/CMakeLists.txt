ir3_add_library(IR3Dialect
  Branches.cpp
  Builder.cpp
  Dialect.cpp
  NirLevelOps.cpp
  Ops.cpp
  Properties.cpp
  Syntax.cpp
  Verifiers.cpp

  PCH IR3
  DEPENDS IR3DialectIncGen IR3ISAGenerated IR3NirLevelIncGen
  LINK
  IR3ISA
  IR3MachineDialect
  MLIRControlFlowInterfaces
  MLIRIR
  MLIRSideEffectInterfaces
)
