# Generates the reference of ops, instructions and passes into build/docs/reference.

set(include_root ${PROJECT_SOURCE_DIR}/include)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/reference)
add_custom_target(ir3-reference ALL)

foreach(dialect NIR IR3 Bifrost)
  string(TOLOWER ${dialect} name)
  ir3_tablegen(IR3Reference${dialect} mlir-tblgen
    ../include/Dialect/${dialect}/IR/Ops.td
    reference/${name}-ops.md "-gen-dialect-doc -dialect=${name}")
  add_dependencies(ir3-reference IR3Reference${dialect})
endforeach()
ir3_tablegen(IR3ReferenceNirLevel mlir-tblgen
  ../include/Dialect/IR3/IR/NirLevelOps.td
  reference/ir3-nir-level-ops.md -gen-op-doc)
ir3_tablegen(IR3ReferenceInstructions ir3-tblgen
  ../include/ISA/Instructions.td reference/ir3-instructions.md --gen-reference)
ir3_tablegen(IR3ReferenceBifrostInstructions ir3-tblgen
  ../include/ISA/Bifrost/Instructions.td
  reference/bifrost-instructions.md --gen-bifrost-reference)
add_dependencies(ir3-reference IR3ReferenceNirLevel IR3ReferenceInstructions
                 IR3ReferenceBifrostInstructions)

file(GLOB_RECURSE pass_files CONFIGURE_DEPENDS RELATIVE ${include_root}
     ${include_root}/*Passes.td)
foreach(file IN LISTS pass_files)
  # Dialect/NIR/Lowering/Passes.td gives nir-lowering-passes.md.
  string(REGEX REPLACE "^Dialect/|^Conversion/|\\.td$" "" name ${file})
  string(REPLACE / - name ${name})
  string(TOLOWER ${name} name)
  ir3_tablegen(IR3Reference-${name} mlir-tblgen ../include/${file}
               reference/${name}.md -gen-pass-doc)
  add_dependencies(ir3-reference IR3Reference-${name})
endforeach()
