ir3_add_library(IR3RegAlloc
  Allocate.cpp
  AllocatePredicates.cpp
  CheckAllocation.cpp
  Reorder.cpp
  Spill.cpp

  PCH IR3
  DEPENDS IR3RegAllocIncGen
  LINK
  IR3Analysis
  IR3Prepare
  IR3Utils
  MLIRPass
)
