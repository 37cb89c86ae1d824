ir3_tablegen(IR3PrepareIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name IR3Prepare")
