ir3_add_library(IR3NIR
  Alu.cpp
  Builder.cpp
  ControlFlow.cpp
  Dialect.cpp
  Evaluate.cpp
  GeneratedAluOps.cpp
  GeneratedNonAluOps.cpp
  ShaderInfo.cpp
  Syntax.cpp
  Types.cpp
  Verifiers.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen
  LINK
  MLIRFuncDialect
  MLIRIR
  MLIRInferTypeOpInterface
  MLIRSideEffectInterfaces
)
