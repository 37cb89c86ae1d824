ir3_tablegen(IR3CompilerPassesGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name Compiler")
