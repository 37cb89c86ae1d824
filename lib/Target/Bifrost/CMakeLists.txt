ir3_add_subdirectories()

ir3_add_backend(Mali
  CompiledProgram.cpp
  Describe.cpp
  FitStages.cpp
  Mali.cpp
  Override.cpp
  Pipeline.cpp

  PCH Bifrost
  LINK
  IR3BifrostEmit
  IR3BifrostLegalize
  IR3BifrostPrepare
  IR3BifrostRegAlloc
  IR3BifrostScheduling
  IR3BifrostStages
  IR3NIRToBifrost
)
