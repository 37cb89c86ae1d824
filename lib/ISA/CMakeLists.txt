ir3_add_library(IR3ISA
  Fields.cpp
  GPU.cpp
  Instruction.cpp
  Opcode.cpp
  Program.cpp
  ProgramInfo.cpp
  ProgramInfoJSON.cpp
  Stats.cpp

  PCH LLVM
  DEPENDS IR3ISAGenerated)
