ir3_tablegen(IR3NIRToLLVMIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name NIRToLLVM")
ir3_add_precompiled_header(NIRToLLVM NIRToLLVM.h DEPENDS IR3NIRIncGen)
