if(IR3_ENABLE_LLVM)
  # The shared LLVM comes first, so that nothing is taken from the static one.
  ir3_add_tool(ir3-amdgpu
    ir3-amdgpu.cpp

    PCH MLIR
    LINK LLVM IR3AMDGPUEmit IR3Compiler
  )
endif()
