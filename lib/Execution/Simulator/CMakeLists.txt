ir3_add_library(IR3SimulatorCore Core/Wave.cpp PCH LLVM LINK IR3Device)

ir3_add_library(IR3Simulator
  Binning.cpp
  Compute.cpp
  ControlFlow.cpp
  CrossLane.cpp
  Cycles.cpp
  Descriptors.cpp
  FloatAlu.cpp
  Fragment.cpp
  Geometry.cpp
  IntegerAlu.cpp
  MemoryAccess.cpp
  Moves.cpp
  ProgramFile.cpp
  Scoreboard.cpp
  Shader.cpp
  Simulator.cpp
  SlotAccess.cpp
  SlotTables.cpp
  StageState.cpp
  Texture.cpp
  Uniforms.cpp
  Varyings.cpp
  Wave.cpp
  WaveOperands.cpp

  PCH LLVM
  LINK IR3BifrostISA IR3ISA IR3SimulatorCore)

add_subdirectory(Bifrost)
