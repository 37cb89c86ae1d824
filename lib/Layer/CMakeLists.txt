# VK_LAYER_IR3_compiler. Like libir3.so, it holds its own copy of MLIR and shows
# nothing of it. It needs Vulkan's headers, and not the loader.
find_path(IR3_VULKAN_INCLUDE_DIR vulkan/vk_layer.h)
cmake_dependent_option(IR3_ENABLE_LAYER "Build the Vulkan layer" ON
  "IR3_VULKAN_INCLUDE_DIR;CMAKE_SYSTEM_NAME STREQUAL Linux;CMAKE_SIZEOF_VOID_P EQUAL 8"
  OFF)
if(NOT IR3_ENABLE_LAYER)
  return()
endif()

# What knows nothing of Vulkan's API, so that tests can stand in for the driver.
ir3_add_library(IR3LayerCore
  Capture.cpp
  Carrier.cpp
  Devices.cpp
  Log.cpp
  OverrideFolder.cpp
  Replace.cpp
  Settings.cpp

  PCH NIR
  LINK IR3Compiler IR3Turnip
)
target_include_directories(IR3LayerCore SYSTEM PRIVATE ${IR3_SPIRV_INCLUDE_DIR})

add_library(IR3Layer MODULE Layer.cpp Objects.cpp Turnip.cpp)
ir3_configure_target(IR3Layer)
target_precompile_headers(IR3Layer REUSE_FROM IR3PchLLVM)
target_include_directories(IR3Layer SYSTEM PRIVATE ${IR3_VULKAN_INCLUDE_DIR})
target_link_libraries(IR3Layer PRIVATE IR3LayerCore)
# Turnip keeps the path of the layer's folder for as long as the process lives.
target_link_options(IR3Layer PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,nodelete)
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_options(IR3Layer PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(IR3Layer PROPERTIES
  DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  OUTPUT_NAME VkLayer_IR3_compiler)
add_dependencies(ir3-tools IR3Layer)

# The manifest names the library by a relative path, so the prefix can move.
set(manifest VkLayer_IR3_compiler.json)
set(library_path ./libVkLayer_IR3_compiler.so)
configure_file(${manifest}.in ${PROJECT_BINARY_DIR}/lib/${manifest} @ONLY)
if(IR3_INSTALL)
  file(RELATIVE_PATH library_path
       ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d
       ${CMAKE_INSTALL_FULL_LIBDIR}/libVkLayer_IR3_compiler.so)
  configure_file(${manifest}.in ${manifest} @ONLY)
  install(TARGETS IR3Layer DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${manifest}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
endif()
