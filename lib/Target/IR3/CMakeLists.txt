add_subdirectory(Report)

ir3_add_backend(Adreno
  Adreno.cpp
  CompiledProgram.cpp
  Emit.cpp
  FitConsts.cpp
  Listing.cpp
  Override.cpp
  Pipeline.cpp

  PCH IR3
  LINK
  IR3AdrenoReport
  IR3Analysis
  IR3Check
  IR3Computerator
  IR3Legalize
  IR3NIRToIR3
  IR3Prepare
  IR3RegAlloc
  IR3Scheduling
  IR3TargetLowering
  IR3Transforms
  IR3Turnip
  IR3Uniform
)
