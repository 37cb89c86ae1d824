ir3_tablegen(IR3NIRTransformsIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name Transforms")
