ir3_tablegen(IR3BifrostRegAllocIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name BifrostRegAlloc")
