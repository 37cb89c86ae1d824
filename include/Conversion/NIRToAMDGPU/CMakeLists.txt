ir3_tablegen(IR3NIRToAMDGPUIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name NIRToAMDGPU")
