ir3_add_library(IR3NIRKernel
  BlockGraph.cpp
  DelayStores.cpp
  NarrowOffsets.cpp
  Origins.cpp
  ResolveGeneric.cpp
  Structurize.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen IR3NIRKernelIncGen IR3NIRTransformsIncGen
  LINK IR3NIRTransforms MLIRPass
)
