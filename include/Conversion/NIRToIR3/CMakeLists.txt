ir3_tablegen(IR3NIRToIR3IncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name NIRToIR3")

ir3_add_precompiled_header(Selector Selector.h
  DEPENDS IR3DialectIncGen IR3ISAGenerated IR3NIRIncGen)

ir3_add_subdirectories()
