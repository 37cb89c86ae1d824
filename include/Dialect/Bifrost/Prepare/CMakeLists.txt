ir3_tablegen(IR3BifrostPrepareIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name BifrostPrepare")
