ir3_add_library(IR3Target
  Attribute.cpp
  Options.cpp
  Turnip.cpp

  PCH MLIR
  LINK
  IR3ISA
  IR3NIR
  MLIRIR
)
