ir3_tablegen(IR3BifrostDialectIncGen mlir-tblgen Ops.td
  Dialect.h.inc -gen-dialect-decls
  Dialect.cpp.inc -gen-dialect-defs
  Enums.h.inc -gen-enum-decls
  Enums.cpp.inc -gen-enum-defs
  Types.h.inc "-gen-typedef-decls -typedefs-dialect=bifrost"
  Types.cpp.inc "-gen-typedef-defs -typedefs-dialect=bifrost"
  Ops.h.inc -gen-op-decls
  Ops.cpp.inc -gen-op-defs)

ir3_add_precompiled_header(Bifrost Bifrost.h
  DEPENDS IR3BifrostDialectIncGen IR3BifrostISAGenerated)
