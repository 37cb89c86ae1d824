ir3_add_library(IR3Computerator
  Adapt.cpp
  Print.cpp

  PCH LLVM
  DEPENDS IR3ISAGenerated
  LINK IR3ISA
)
