if(IR3_ENABLE_LLVM)
  ir3_add_library(IR3Host
    Host.cpp

    PCH NIRToLLVM
    LINK IR3Device IR3LLVMExport IR3NIRToLLVM
  )
endif()
