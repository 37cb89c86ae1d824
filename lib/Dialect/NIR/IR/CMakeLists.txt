ir3_add_library(IR3NIR
  Alu.cpp
  Builder.cpp
  ControlFlow.cpp
  Dialect.cpp
  Evaluate.cpp
  Fold.cpp
  GeneratedAluOps.cpp
  GeneratedNonAluOps.cpp
  Kernel.cpp
  Permissions.cpp
  ShaderInfo.cpp
  Syntax.cpp
  Target.cpp
  Types.cpp
  Verifiers.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen
  LINK
  IR3Patterns
  IR3Shader
  MLIRFuncDialect
  MLIRIR
  MLIRInferTypeOpInterface
  MLIRSideEffectInterfaces
)
