ir3_add_library(IR3Scheduling
  FillSlots.cpp
  HoistCopies.cpp
  RepeatSpecial.cpp
  Schedule.cpp
  Search.cpp

  PCH IR3
  DEPENDS IR3SchedulingIncGen
  LINK
  IR3Analysis
  IR3Legalize
  IR3RegAlloc
  IR3Utils
  MLIRPass
)
