ir3_add_library(IR3BifrostISA
  Accesses.cpp
  Assembler.cpp
  Check.cpp
  CheckScoreboard.cpp
  CheckTuples.cpp
  Constants.cpp
  Decoder.cpp
  Disassembler.cpp
  Encoder.cpp
  GPU.cpp
  Instruction.cpp
  Opcode.cpp
  Ports.cpp
  Program.cpp
  ProgramInfo.cpp
  ProgramInfoJSON.cpp
  Quadwords.cpp
  Stats.cpp
  Word.cpp

  PCH LLVM
  DEPENDS IR3BifrostISAGenerated
  LINK IR3Shader IR3Support)
