ir3_add_library(IR3Emit
  Emit.cpp

  PCH IR3
  LINK IR3Analysis
)
