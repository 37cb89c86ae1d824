ir3_add_library(IR3BifrostEmit
  Emit.cpp

  PCH Bifrost
  LINK
  IR3BifrostAnalysis
  IR3BifrostDialect
)
