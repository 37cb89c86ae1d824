ir3_add_library(IR3BifrostAnalysis
  Machine.cpp

  PCH Bifrost
  LINK
  IR3BifrostDialect
  IR3CodeGen
)
