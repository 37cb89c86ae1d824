ir3_tablegen(IR3UniformIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name IR3Uniform")
