ir3_add_library(IR3Support
  BytecodeNesting.cpp
  DiskCache.cpp
  ExternalTool.cpp
  Files.cpp
  FrontEnd.cpp
  GLSLText.cpp
  Hash.cpp
  Includes.cpp
  Isolation.cpp
  LineMarkers.cpp
  MLIRSource.cpp
  ModuleWords.cpp
  Nesting.cpp
  OpenCLSource.cpp
  Tool.cpp
  Unsupported.cpp

  PCH LLVM
)
target_include_directories(IR3Support PRIVATE ${IR3_SPIRV_INCLUDE_DIR})
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_VERSION="${PROJECT_VERSION}")
set_source_files_properties(FrontEnd.cpp OpenCLSource.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")

ir3_add_library(IR3Patterns
  Extensions.cpp
  JSONAttribute.cpp
  Patterns.cpp
  Peepholes.cpp

  PCH MLIR
  LINK MLIRIR
)

ir3_add_library(IR3MachineDialect
  MachineDialect.cpp

  PCH MLIR
  LINK IR3Patterns MLIRIR
)
