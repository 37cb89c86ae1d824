# Adds --level=vulkan to IR3Run, or else what says that it is absent.

find_package(Vulkan 1.3 QUIET)
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
find_file(IR3_VULKAN_REGISTRY vk.xml PATH_SUFFIXES share/vulkan/registry
          HINTS ${Vulkan_INCLUDE_DIR}/..)
set(found OFF)
if(Vulkan_FOUND AND Python3_FOUND AND IR3_VULKAN_REGISTRY)
  set(found ON)
endif()
option(IR3_ENABLE_VULKAN "Build ir3-run --level=vulkan" ${found})

if(NOT IR3_ENABLE_VULKAN)
  target_sources(IR3Run PRIVATE Vulkan/Absent.cpp)
  return()
elseif(NOT found)
  message(FATAL_ERROR "IR3_ENABLE_VULKAN needs Python, and Vulkan 1.3's "
                      "loader, headers and vk.xml (libvulkan-dev)")
endif()

set(inputs ${CMAKE_CURRENT_LIST_DIR}/generate-tables.py ${IR3_VULKAN_REGISTRY}
           ${IR3_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)
add_custom_command(
  OUTPUT VulkanTables.inc
  COMMAND Python3::Interpreter ${inputs} VulkanTables.inc
  DEPENDS ${inputs}
  VERBATIM)
target_sources(IR3Run PRIVATE
  Vulkan/Capture.cpp
  Vulkan/Descriptors.cpp
  Vulkan/Device.cpp
  Vulkan/Draw.cpp
  Vulkan/Engine.cpp
  Vulkan/FixedState.cpp
  Vulkan/Image.cpp
  Vulkan/Layout.cpp
  Vulkan/Mirrors.cpp
  Vulkan/Module.cpp
  Vulkan/RenderPass.cpp
  Vulkan/Samples.cpp
  Vulkan/Scope.cpp
  Vulkan/Shader.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/VulkanTables.inc)
target_include_directories(IR3Run SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(IR3Run PRIVATE Vulkan::Vulkan)
