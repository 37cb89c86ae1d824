ir3_add_library(IR3Target
  Attribute.cpp
  Options.cpp

  PCH MLIR
  LINK
  IR3ISA
  IR3NIR
  MLIRIR
)
