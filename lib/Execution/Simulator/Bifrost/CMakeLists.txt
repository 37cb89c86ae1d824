ir3_add_library(IR3BifrostSimulator
  Attributes.cpp
  CrossLane.cpp
  FloatAlu.cpp
  Fragment.cpp
  IntegerAlu.cpp
  MemoryAccess.cpp
  Operands.cpp
  Scoreboard.cpp
  Shader.cpp
  Simulator.cpp
  SpecialFunctions.cpp
  StageState.cpp
  Texture.cpp
  Validate.cpp
  Varyings.cpp
  Vertex.cpp
  Warp.cpp

  PCH LLVM
  DEPENDS IR3BifrostISAGenerated
  LINK IR3BifrostISA IR3SimulatorCore)
