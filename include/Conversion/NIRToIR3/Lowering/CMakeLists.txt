ir3_tablegen(IR3TargetLoweringIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name TargetLowering")
