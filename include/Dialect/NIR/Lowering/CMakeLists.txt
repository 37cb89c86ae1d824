ir3_tablegen(IR3NIRLoweringIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name Lowering")
