ir3_add_library(IR3Registration
  Registration.cpp

  PCH MLIR
  LINK
  MLIRFuncDialect
  MLIRPass
)
