ir3_tablegen(IR3RegAllocIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name IR3RegAlloc")
