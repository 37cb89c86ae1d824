ir3_tablegen(IR3NIRToBifrostIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name NIRToBifrost")

ir3_add_precompiled_header(BifrostSelector BifrostSelector.h
  DEPENDS IR3BifrostDialectIncGen IR3BifrostISAGenerated IR3NIRIncGen)

ir3_add_subdirectories()
