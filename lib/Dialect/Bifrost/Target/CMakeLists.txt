ir3_add_library(IR3BifrostTarget
  Attribute.cpp

  PCH MLIR
  LINK
  IR3BifrostISA
  IR3NIR
  MLIRIR
)
