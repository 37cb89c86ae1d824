ir3_add_library(IR3BifrostRegAlloc
  Allocate.cpp
  CheckAllocation.cpp
  Edges.cpp
  SpillMemory.cpp

  PCH Bifrost
  DEPENDS IR3BifrostRegAllocIncGen
  LINK
  IR3BifrostAnalysis
  MLIRPass
)
