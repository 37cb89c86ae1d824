if(IR3_ENABLE_LLVM)
  ir3_add_library(IR3AMDGPUEmit
    Emit.cpp

    PCH NIR
    LINK IR3LLVMExport IR3NIRToAMDGPU
  )
endif()
