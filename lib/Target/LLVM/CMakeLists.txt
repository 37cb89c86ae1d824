if(IR3_ENABLE_LLVM)
  ir3_add_library(IR3LLVMExport
    Export.cpp

    PCH MLIR
    LINK
    MLIRBuiltinToLLVMIRTranslation
    MLIRLLVMToLLVMIRTranslation
    MLIRTargetLLVMIRExport
  )
endif()
