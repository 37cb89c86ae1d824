ir3_add_unittest(SimulatorTests
  AluTest.cpp
  ControlFlowTest.cpp
  FaultTest.cpp
  GraphicsTest.cpp
  Harness.cpp
  MemoryTest.cpp

  LINK IR3Simulator)
