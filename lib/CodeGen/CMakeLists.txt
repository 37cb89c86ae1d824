ir3_add_library(IR3CodeGen
  Assignment.cpp
  Batches.cpp
  Checker.cpp
  Coalescing.cpp
  Constraints.cpp
  DependenceGraph.cpp
  Descent.cpp
  FlatRegion.cpp
  Handover.cpp
  Latency.cpp
  ListScheduler.cpp
  Liveness.cpp
  ParallelCopy.cpp
  Rematerialize.cpp
  Spill.cpp
  SpillRemarks.cpp
  SpillRuns.cpp
  SymbolicRun.cpp
  TopDown.cpp
  ValueNames.cpp

  PCH MLIR
  LINK MLIRIR
)
