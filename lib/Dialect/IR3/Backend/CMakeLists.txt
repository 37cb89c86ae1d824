ir3_add_library(IR3Backend
  AddBinning.cpp
  Allocate.cpp
  AllocatePredicates.cpp
  Assignment.cpp
  CheckAllocation.cpp
  Coalescing.cpp
  DependenceGraph.cpp
  FillSlots.cpp
  FormRepeats.cpp
  Legalize.cpp
  Linearize.cpp
  ListScheduler.cpp
  MarkLastUses.cpp
  Materialize.cpp
  OperandRules.cpp
  Outstanding.cpp
  ParallelCopy.cpp
  PredicateBranches.cpp
  Schedule.cpp
  Search.cpp
  Spill.cpp
  SpillRemarks.cpp

  PCH IR3
  DEPENDS IR3BackendIncGen
  LINK
  IR3Analysis
  IR3Utils
  MLIRPass
)
