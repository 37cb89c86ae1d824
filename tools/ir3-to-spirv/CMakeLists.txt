# It needs most of upstream's dialects, and so takes them from the shared MLIR.
if(IR3_ENABLE_LLVM AND TARGET MLIR)
  ir3_add_executable(ir3-to-spirv ir3-to-spirv.cpp PCH MLIR
                     LINK MLIR LLVM IR3Support)
  add_dependencies(ir3-tools ir3-to-spirv)
  set_property(GLOBAL APPEND PROPERTY IR3_TOOLS ir3-to-spirv)
  set_property(TARGET ir3-to-spirv PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIR})
endif()
