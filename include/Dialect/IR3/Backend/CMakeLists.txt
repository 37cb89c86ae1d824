ir3_tablegen(IR3BackendIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name Backend")
