ir3_add_library(IR3Target
  Attribute.cpp

  PCH MLIR
  LINK
  IR3ISA
  MLIRIR
)
