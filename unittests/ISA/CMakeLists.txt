ir3_add_unittest(ISATests
  AssemblyTest.cpp
  AvailabilityTest.cpp
  CheckTest.cpp
  EncodingTest.cpp
  GPUTest.cpp
  HazardsTest.cpp
  StatsTest.cpp

  LINK IR3ISA
)
