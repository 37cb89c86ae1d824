ir3_add_backend(AMDGPU
  AMDGPU.cpp
  Describe.cpp
  Object.cpp
  Pressure.cpp

  PCH NIRToLLVM
  LINK IR3NIRToAMDGPU ${CMAKE_DL_LIBS}
)
set(name ir3-amdgpu-${PROJECT_VERSION})
set_source_files_properties(Object.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_CODE_GENERATOR="lib${name}.so")

if(IR3_ENABLE_LLVM)
  add_library(IR3CodeGenerator MODULE CodeGenerator.cpp)
  ir3_configure_target(IR3CodeGenerator)
  target_precompile_headers(IR3CodeGenerator REUSE_FROM IR3PchMLIR)
  # The shared LLVM comes first, so that nothing is taken from the static one.
  target_link_libraries(IR3CodeGenerator PRIVATE LLVM IR3LLVMExport MLIRParser)
  target_link_options(IR3CodeGenerator PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
    LINKER:--gc-sections LINKER:--as-needed)
  set_target_properties(IR3CodeGenerator PROPERTIES
    DEFINE_SYMBOL ""
    EXPORT_NAME CodeGenerator
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    OUTPUT_NAME ${name})

  # Whatever links the compiler finds this library in the build's folder, or in
  # that of the installed package.
  add_dependencies(IR3AMDGPU IR3CodeGenerator)
  target_link_options(IR3AMDGPU INTERFACE
    $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}>)
  if(NOT PROJECT_IS_TOP_LEVEL)
    target_link_options(IR3AMDGPU INTERFACE
      $<BUILD_INTERFACE:LINKER:-rpath,${PROJECT_BINARY_DIR}/lib>)
  endif()
endif()
