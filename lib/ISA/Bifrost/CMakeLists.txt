ir3_add_library(IR3BifrostISA
  Constants.cpp
  Decoder.cpp
  Encoder.cpp
  GPU.cpp
  Instruction.cpp
  Opcode.cpp
  Ports.cpp
  Program.cpp
  ProgramInfo.cpp
  ProgramInfoJSON.cpp
  Quadwords.cpp
  Word.cpp

  PCH LLVM
  DEPENDS IR3BifrostISAGenerated
  LINK IR3Shader IR3Support)
