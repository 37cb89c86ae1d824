ir3_add_library(IR3Run
  Against/Against.cpp
  Against/Flags.cpp
  Against/Folder.cpp
  Against/Search.cpp
  Against/Subject.cpp
  Bisect.cpp
  Cases.cpp
  Engine.cpp
  ExecutionModes.cpp
  HeatMap.cpp
  Interpreted.cpp
  MachineCode.cpp
  Narrow.cpp
  RewriteListing.cpp
  Stages.cpp
  Tool.cpp

  PCH LLVM
  LINK IR3Amber IR3BifrostSimulator IR3Compiler IR3Flags IR3Inputs
       IR3Interpreter IR3KernelCases IR3Referee IR3Simulator
)
target_include_directories(IR3Run SYSTEM PRIVATE ${IR3_SPIRV_INCLUDE_DIR})

include(Vulkan/Sources.cmake)

ir3_add_tool(ir3-run ir3-run.cpp PCH LLVM LINK IR3Run)
if(IR3_ENABLE_LLVM)
  # The shared LLVM comes first, so that nothing is taken from the static one.
  ir3_add_tool(ir3-run-llvm ir3-run-llvm.cpp PCH MLIR LINK LLVM IR3Host IR3Run)
endif()
