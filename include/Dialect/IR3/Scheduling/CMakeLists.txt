ir3_tablegen(IR3SchedulingIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name IR3Scheduling")
