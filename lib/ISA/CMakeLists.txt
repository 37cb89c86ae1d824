ir3_add_library(IR3ISA
  Assembler.cpp
  Availability.cpp
  Check.cpp
  Decoder.cpp
  Disassembler.cpp
  Encoder.cpp
  Fields.cpp
  FlowGraph.cpp
  GPU.cpp
  GPUTable.cpp
  Hazards.cpp
  InFlight.cpp
  Instruction.cpp
  Opcode.cpp
  Parts.cpp
  Program.cpp
  ProgramInfo.cpp
  ProgramInfoJSON.cpp
  Scanner.cpp
  Stats.cpp
  Unproven.cpp
  Validate.cpp

  PCH LLVM
  DEPENDS IR3ISAGenerated
  LINK IR3Shader IR3Support)

ir3_add_subdirectories()
