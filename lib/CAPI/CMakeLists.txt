# libir3.so holds its own copy of MLIR and shows only the C API, so that it can
# be loaded beside any other LLVM.
add_library(IR3C SHARED Compiler.cpp)
add_library(IR3::C ALIAS IR3C)
ir3_configure_target(IR3C)
target_precompile_headers(IR3C REUSE_FROM IR3PchLLVM)
set_source_files_properties(Compiler.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_VERSION="${PROJECT_VERSION}")
target_link_libraries(IR3C PRIVATE IR3Compiler)
target_link_options(IR3C PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  LINKER:--gc-sections LINKER:--as-needed)
ir3_find_own_libraries(IR3C ${CMAKE_INSTALL_FULL_LIBDIR})
# A sanitizer's run time is linked into the program.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_options(IR3C PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(IR3C PROPERTIES
  DEFINE_SYMBOL ""
  EXPORT_NAME C
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  OUTPUT_NAME ir3
  SOVERSION ${PROJECT_VERSION_MAJOR}
  VERSION ${PROJECT_VERSION})
