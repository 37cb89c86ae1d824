ir3_add_library(IR3Registration
  Registration.cpp

  PCH MLIR
  LINK
  IR3NIR
  MLIRFuncDialect
  MLIRPass
)
