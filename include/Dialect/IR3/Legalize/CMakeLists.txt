ir3_tablegen(IR3LegalizeIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name IR3Legalize")
