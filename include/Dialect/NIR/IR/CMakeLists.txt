ir3_tablegen(IR3NIRIncGen mlir-tblgen Ops.td
  Dialect.h.inc -gen-dialect-decls
  Dialect.cpp.inc -gen-dialect-defs
  Enums.h.inc -gen-enum-decls
  Enums.cpp.inc -gen-enum-defs
  Types.h.inc "-gen-typedef-decls -typedefs-dialect=nir"
  Types.cpp.inc "-gen-typedef-defs -typedefs-dialect=nir"
  ShaderInfo.h.inc "-gen-attrdef-decls -attrdefs-dialect=nir"
  ShaderInfo.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=nir")
ir3_tablegen(IR3NIRInterfacesIncGen mlir-tblgen MemoryOps.td
  Interfaces.h.inc -gen-op-interface-decls
  Interfaces.cpp.inc -gen-op-interface-defs)
ir3_tablegen(IR3NIRAluIncGen mlir-tblgen AluOps.td
  AluOps.h.inc -gen-op-decls
  AluOps.cpp.inc -gen-op-defs)
ir3_tablegen(IR3NIRNonAluIncGen mlir-tblgen NonAluOps.td
  NonAluOps.h.inc -gen-op-decls
  NonAluOps.cpp.inc -gen-op-defs)
add_dependencies(IR3NIRIncGen IR3NIRAluIncGen IR3NIRNonAluIncGen
                 IR3NIRInterfacesIncGen)

ir3_add_precompiled_header(NIR NIR.h DEPENDS IR3NIRIncGen)
