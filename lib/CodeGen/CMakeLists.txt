ir3_add_library(IR3CodeGen
  Assignment.cpp
  Checker.cpp
  Coalescing.cpp
  Constraints.cpp
  DependenceGraph.cpp
  FlatRegion.cpp
  Latency.cpp
  ListScheduler.cpp
  Liveness.cpp
  ParallelCopy.cpp
  Rematerialize.cpp
  Spill.cpp
  SpillRemarks.cpp
  SpillRuns.cpp
  SymbolicRun.cpp
  ValueNames.cpp

  PCH MLIR
  LINK MLIRIR
)
