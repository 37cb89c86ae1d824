ir3_add_library(IR3NIRToLLVM
  Arithmetic.cpp
  ControlFlow.cpp
  NIRToLLVM.cpp

  PCH NIRToLLVM
  DEPENDS IR3NIRToLLVMIncGen
  LINK IR3NIRLowering IR3NIRTransforms MLIRLLVMDialect MLIRTransformUtils
)
