ir3_add_tool(ir3-run
  Engine.cpp
  MachineCode.cpp
  Stages.cpp
  ir3-run.cpp

  PCH LLVM
  LINK IR3Amber IR3Compiler IR3Flags IR3Simulator
)
target_include_directories(ir3-run SYSTEM PRIVATE ${IR3_SPIRV_INCLUDE_DIR})
