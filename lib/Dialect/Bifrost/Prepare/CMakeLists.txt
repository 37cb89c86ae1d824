ir3_add_library(IR3BifrostPrepare
  Materialize.cpp

  PCH Bifrost
  DEPENDS IR3BifrostPrepareIncGen
  LINK
  IR3BifrostDialect
  MLIRPass
)
