ir3_tablegen(IR3DialectIncGen mlir-tblgen Ops.td
  Dialect.h.inc -gen-dialect-decls
  Dialect.cpp.inc -gen-dialect-defs
  Enums.h.inc -gen-enum-decls
  Enums.cpp.inc -gen-enum-defs
  Types.h.inc "-gen-typedef-decls -typedefs-dialect=ir3"
  Types.cpp.inc "-gen-typedef-defs -typedefs-dialect=ir3"
  Ops.h.inc -gen-op-decls
  Ops.cpp.inc -gen-op-defs)

ir3_tablegen(IR3NirLevelIncGen mlir-tblgen NirLevelOps.td
  NirLevelEnums.h.inc -gen-enum-decls
  NirLevelEnums.cpp.inc -gen-enum-defs
  NirLevelOps.h.inc -gen-op-decls
  NirLevelOps.cpp.inc -gen-op-defs)

ir3_add_precompiled_header(IR3 IR3.h DEPENDS IR3DialectIncGen IR3ISAGenerated)
