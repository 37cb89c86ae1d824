ir3_add_library(IR3NIRToBifrost
  Blend.cpp
  Casts.cpp
  Components.cpp
  Compute.cpp
  Descriptors.cpp
  EarlyMessages.cpp
  Floats.cpp
  Fragment.cpp
  Functions.cpp
  Images.cpp
  Integers.cpp
  Lowering.cpp
  Memory.cpp
  NIRToBifrost.cpp
  Queries.cpp
  Selector.cpp
  Subgroups.cpp
  TextureTables.cpp
  Textures.cpp
  Uniforms.cpp
  Values.cpp
  Varyings.cpp
  Vertex.cpp

  PCH BifrostSelector
  DEPENDS IR3BifrostStagesIncGen IR3BifrostTransformsIncGen IR3NIRToBifrostIncGen
  LINK
  IR3BifrostStages
  IR3BifrostTransforms
  IR3NIRLowering
  IR3Selection
  MLIRPass
)

ir3_add_subdirectories()
