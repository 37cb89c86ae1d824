ir3_add_library(IR3NIRToAMDGPU
  Arguments.cpp
  Images.cpp
  NIRToAMDGPU.cpp
  Stages.cpp
  Subgroups.cpp
  Target.cpp

  PCH NIRToLLVM
  DEPENDS IR3NIRToAMDGPUIncGen
  LINK IR3NIRToLLVM LLVMTargetParser
)
