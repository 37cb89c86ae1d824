ir3_tablegen(IR3BifrostTransformsIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name BifrostTransforms")
