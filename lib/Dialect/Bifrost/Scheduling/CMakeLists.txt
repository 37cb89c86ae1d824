ir3_add_library(IR3BifrostScheduling
  Alternatives.cpp
  ApplySteps.cpp
  Dependences.cpp
  Pack.cpp
  Problem.cpp
  Rematerialize.cpp
  Schedule.cpp
  Search.cpp

  PCH Bifrost
  DEPENDS IR3BifrostSchedulingIncGen
  LINK
  IR3BifrostAnalysis
  IR3BifrostDialect
  IR3CodeGen
  MLIRPass
)
