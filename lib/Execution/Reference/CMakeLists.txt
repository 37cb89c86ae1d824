ir3_add_library(IR3Referee
  Estimate.cpp
  FloatBounds.cpp
  IntegerBounds.cpp
  Reference.cpp
  Results.cpp
  SampleBounds.cpp
  ShadowMemory.cpp
  Texels.cpp
  TrackedImages.cpp
  TrackedMemory.cpp
  TrackedStages.cpp
  TrackedSubgroups.cpp
  TrackedWave.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen
  LINK
  IR3Amber
  IR3Interpreter
)
