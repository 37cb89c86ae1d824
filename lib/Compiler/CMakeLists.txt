ir3_add_library(IR3Registration
  Registration.cpp

  PCH MLIR
  LINK
  IR3NIR
  IR3NIRLowering
  IR3TargetLowering
  MLIRFuncDialect
  MLIRPass
)
