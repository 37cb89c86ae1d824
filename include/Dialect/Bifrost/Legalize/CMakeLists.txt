ir3_tablegen(IR3BifrostLegalizeIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name BifrostLegalize")
