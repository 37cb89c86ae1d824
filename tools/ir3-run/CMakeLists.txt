ir3_add_tool(ir3-run
  Bisect.cpp
  Engine.cpp
  ExecutionModes.cpp
  HeatMap.cpp
  Interpreted.cpp
  MachineCode.cpp
  Stages.cpp
  ir3-run.cpp

  PCH LLVM
  LINK IR3Amber IR3Compiler IR3Flags IR3Interpreter IR3Simulator
)
target_include_directories(ir3-run SYSTEM PRIVATE ${IR3_SPIRV_INCLUDE_DIR})

find_package(Vulkan 1.3 QUIET)
option(IR3_ENABLE_VULKAN "Build ir3-run --level=vulkan" ${Vulkan_FOUND})
if(IR3_ENABLE_VULKAN)
  target_sources(ir3-run PRIVATE Vulkan.cpp VulkanDevice.cpp)
  target_link_libraries(ir3-run PRIVATE Vulkan::Vulkan)
else()
  target_sources(ir3-run PRIVATE NoVulkan.cpp)
endif()
