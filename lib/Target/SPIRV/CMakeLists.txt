# Messages name enumerants as the installed SPIRV-Headers do.
set(grammar ${IR3_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.hpp11)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${grammar})
file(READ ${grammar} header)
set(enumerants "")
foreach(kind BuiltIn Capability ExecutionMode ExecutionModel Op StorageClass)
  string(REGEX MATCH "enum class ${kind} : unsigned {([^}]*)}" _ "${header}")
  string(REGEX REPLACE "[ \r\n]" "" names "${CMAKE_MATCH_1}")
  string(APPEND enumerants
         "constexpr llvm::StringLiteral namesOf${kind} = \",${names}\";\n")
endforeach()
file(CONFIGURE OUTPUT Enumerants.inc CONTENT "${enumerants}")

ir3_add_library(IR3SPIRVImport
  Arithmetic.cpp
  Binary.cpp
  Blame.cpp
  BodyBuilder.cpp
  Composites.cpp
  ControlFlow.cpp
  Declarations.cpp
  Elementary.cpp
  EntryPoint.cpp
  Features.cpp
  FlowGraph.cpp
  GLSL.cpp
  Grammar.cpp
  Images.cpp
  Import.cpp
  Importer.cpp
  Interface.cpp
  InterfaceState.cpp
  Kernel/Arithmetic.cpp
  Kernel/Atomics.cpp
  Kernel/Declarations.cpp
  Kernel/Functions.cpp
  Kernel/Geometry.cpp
  Kernel/Groups.cpp
  Kernel/Images.cpp
  Kernel/Integers.cpp
  Kernel/Mangled.cpp
  Kernel/Maths.cpp
  Kernel/Memory.cpp
  Kernel/Module.cpp
  Kernel/Printf.cpp
  Kernel/Special.cpp
  Kernel/Std.cpp
  Kernel/WorkItems.cpp
  LinearAlgebra.cpp
  Local.cpp
  Memory.cpp
  Pointer.cpp
  Precision.cpp
  Resources.cpp
  SourceLines.cpp
  Structure.cpp
  Subgroups.cpp
  Summary.cpp
  Types.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen
  LINK IR3NIR)
target_include_directories(IR3SPIRVImport SYSTEM PRIVATE
                           ${CMAKE_CURRENT_BINARY_DIR} ${IR3_SPIRV_INCLUDE_DIR})

set(IR3_LIBCLC /usr/lib/clc/spirv64-mesa3d-.spv CACHE FILEPATH
    "libclc's SPIR-V, which is read when a kernel needs one of its functions")
set_source_files_properties(Kernel/Module.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_LIBCLC="${IR3_LIBCLC}")
