ir3_add_executable(ir3-isa-check
  Bifrost.cpp
  ir3-isa-check.cpp

  PCH LLVM
  LINK IR3BifrostISA IR3ISA IR3Support)
