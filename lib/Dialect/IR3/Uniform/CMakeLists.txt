ir3_add_library(IR3Uniform
  BlockLayout.cpp
  FormPreamble.cpp
  Instructions.cpp
  PreambleBlocks.cpp
  PreambleOperands.cpp
  PreamblePlan.cpp
  PrefetchDescriptors.cpp
  PrefetchTextures.cpp
  Uniformity.cpp
  UseScalarAlu.cpp

  PCH IR3
  DEPENDS IR3UniformIncGen
  LINK
  IR3Analysis
  IR3Transforms
  IR3Utils
  MLIRPass
)
