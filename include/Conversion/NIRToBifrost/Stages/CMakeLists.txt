ir3_tablegen(IR3BifrostStagesIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name BifrostStages")
