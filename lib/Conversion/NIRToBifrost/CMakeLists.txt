ir3_add_library(IR3NIRToBifrost
  Casts.cpp
  Compute.cpp
  Descriptors.cpp
  Floats.cpp
  Functions.cpp
  Integers.cpp
  Lowering.cpp
  Memory.cpp
  NIRToBifrost.cpp
  Selector.cpp
  Subgroups.cpp
  Uniforms.cpp
  Values.cpp

  PCH BifrostSelector
  DEPENDS IR3BifrostTransformsIncGen IR3NIRToBifrostIncGen
  LINK
  IR3BifrostTransforms
  IR3NIRLowering
  IR3Selection
  MLIRPass
)

ir3_add_subdirectories()
