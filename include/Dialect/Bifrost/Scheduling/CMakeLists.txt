ir3_tablegen(IR3BifrostSchedulingIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name BifrostScheduling")
