ir3_add_unittest(SimulatorTests
  AluTest.cpp
  Bench.cpp
  Bifrost/AluTest.cpp
  Bifrost/FaultTest.cpp
  Bifrost/GraphicsTest.cpp
  Bifrost/Harness.cpp
  Bifrost/MemoryTest.cpp
  ControlFlowTest.cpp
  CyclesTest.cpp
  FaultTest.cpp
  GraphicsTest.cpp
  Harness.cpp
  MemoryTest.cpp
  OlderTest.cpp

  LINK IR3BifrostSimulator IR3Simulator)
