ir3_add_executable(ir3-isa-check
  ir3-isa-check.cpp

  PCH LLVM
  LINK IR3ISA IR3Support)
