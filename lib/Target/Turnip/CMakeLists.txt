ir3_add_library(IR3Turnip
  Adapt.cpp
  Listing.cpp
  Override.cpp

  PCH LLVM
  DEPENDS IR3ISAGenerated
  LINK IR3ISA IR3Target
)
