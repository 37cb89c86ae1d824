ir3_add_library(IR3NIRToIR3
  Alu.cpp
  Casts.cpp
  Conditions.cpp
  ConstFile.cpp
  DescriptorLayout.cpp
  Descriptors.cpp
  Fragment.cpp
  Idioms.cpp
  Images.cpp
  LowerStageIO.cpp
  Memory.cpp
  NIRToIR3.cpp
  Offsets.cpp
  Primitives.cpp
  Products.cpp
  PromoteUniforms.cpp
  RegisterIO.cpp
  Selector.cpp
  SlotAccesses.cpp
  Slots.cpp
  Subgroups.cpp
  SystemValues.cpp
  UniformCopies.cpp
  Uniforms.cpp
  Values.cpp

  PCH Selector
  DEPENDS IR3NirLevelIncGen IR3NIRToIR3IncGen
  LINK
  IR3Selection
  IR3Utils
  MLIRPass
)

ir3_add_subdirectories()
