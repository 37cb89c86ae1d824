ir3_add_library(IR3RegAlloc
  Allocate.cpp
  AllocatePredicates.cpp
  Assignment.cpp
  CheckAllocation.cpp
  Coalescing.cpp
  ParallelCopy.cpp
  Spill.cpp
  SpillRemarks.cpp
  SymbolicRun.cpp
  ValueNames.cpp

  PCH IR3
  DEPENDS IR3RegAllocIncGen
  LINK
  IR3Analysis
  IR3Prepare
  IR3Utils
  MLIRPass
)
