ir3_add_library(IR3Analysis
  FlatRegion.cpp
  Occupancy.cpp
  Reconvergence.cpp
  Timing.cpp

  PCH IR3
  LINK
  IR3Dialect
  IR3Target
)
