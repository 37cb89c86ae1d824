ir3_add_library(IR3Analysis
  Dependences.cpp
  Machine.cpp
  Occupancy.cpp
  Reconvergence.cpp
  Timing.cpp

  PCH IR3
  LINK
  IR3CodeGen
  IR3Dialect
  IR3Target
)
