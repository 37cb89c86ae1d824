ir3_tablegen(IR3TransformsIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name IR3Transforms")
