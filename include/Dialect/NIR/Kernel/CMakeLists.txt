ir3_tablegen(IR3NIRKernelIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name Kernel")
