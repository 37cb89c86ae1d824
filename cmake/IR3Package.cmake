# What users of the project see: its targets, the installed files and the .deb.

set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/ir3)

add_library(IR3Includes INTERFACE)
ir3_add_includes(IR3Includes INTERFACE)

add_library(IR3Headers INTERFACE)
target_compile_features(IR3Headers INTERFACE cxx_std_20)
target_compile_options(IR3Headers INTERFACE
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_include_directories(IR3Headers SYSTEM INTERFACE
  $<INSTALL_INTERFACE:${include_dir}>)
target_link_libraries(IR3Headers INTERFACE $<BUILD_INTERFACE:IR3Includes>)
add_dependencies(IR3Headers ir3-generated)
add_library(IR3::Headers ALIAS IR3Headers)

target_link_libraries(IR3Compiler INTERFACE IR3Headers)
add_library(IR3::Compiler ALIAS IR3PluginHost)

if(NOT IR3_INSTALL)
  return()
endif()

get_property(tools GLOBAL PROPERTY IR3_TOOLS)
install(TARGETS ${tools} IR3C EXPORT IR3Tools
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(IR3_ENABLE_LLVM)
  install(TARGETS IR3CodeGenerator DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/ir3.pc.in package/ir3.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/ir3.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# IR3::Compiler, and each library of ours that it needs.
set(libraries "")
set(pending IR3PluginHost)
while(pending)
  list(POP_FRONT pending library)
  if(TARGET ${library} AND library MATCHES "^IR3(.+)$"
     AND NOT library IN_LIST libraries)
    list(APPEND libraries ${library})
    set_property(TARGET ${library} PROPERTY EXPORT_NAME ${CMAKE_MATCH_1})
    get_property(needed TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND pending ${needed})
  endif()
endwhile()
set_property(TARGET IR3Compiler PROPERTY EXPORT_NAME Core)
set_property(TARGET IR3PluginHost PROPERTY EXPORT_NAME Compiler)
install(FILES ${export_files} DESTINATION ${package_dir})
install(TARGETS ${libraries} EXPORT IR3Libraries
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/ir3)

install(DIRECTORY include/ir3-c TYPE INCLUDE)
foreach(header
    Compiler/Backend Compiler/CompiledShader Compiler/Compiler
    Compiler/Diagnostic Compiler/Instance Compiler/Listing Compiler/Options
    Compiler/NIRRemarks Compiler/Pipeline Compiler/PipelineBuilder
    Compiler/Registration Compiler/RewriteWatcher
    Conversion/NIRToBifrost/Patterns Conversion/NIRToBifrost/Selector
    Conversion/NIRToIR3/Patterns Conversion/NIRToIR3/Selector
    Conversion/Selection/PatternSet Conversion/Selection/SelectorBase
    Dialect/Bifrost/Transforms/Patterns
    Dialect/IR3/Transforms/Patterns Dialect/NIR/Lowering/Expansion
    Dialect/NIR/Lowering/Patterns Dialect/NIR/Transforms/Costs
    Support/Diagnostics Support/Extensions Support/Patterns Support/Remarks
    Support/Rewrites Support/ShaderPass Support/Unsupported Support/ValueMap)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES include/${header}.h DESTINATION ${include_dir}/${folder})
endforeach()
foreach(folder CodeGen ISA Shader Dialect/NIR/IR Dialect/NIR/Analysis
               Dialect/IR3/IR Dialect/IR3/Analysis Dialect/IR3/Target
               Dialect/IR3/Utils Dialect/Bifrost/Analysis
               Dialect/Bifrost/IR Dialect/Bifrost/Target Dialect/Bifrost/Utils)
  foreach(root ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    if(EXISTS ${root}/include/${folder})
      install(DIRECTORY ${root}/include/${folder}/
              DESTINATION ${include_dir}/${folder}
              FILES_MATCHING REGEX "\\.(h|def|td|inc)$"
              REGEX "CMakeFiles|\\.cpp\\.inc$" EXCLUDE
              REGEX "ISA/(.*\\.td|Layouts|Syntaxes|OpcodeInfos)" EXCLUDE)
    endif()
  endforeach()
endforeach()
install(FILES LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples ${PROJECT_BINARY_DIR}/docs/reference TYPE DOC
        REGEX "docs/CMakeLists.txt|\\.md\\.d$" EXCLUDE)

include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/IR3Config.cmake.in package/IR3Config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS include_dir)
write_basic_package_version_file(package/IR3ConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT IR3Tools NAMESPACE IR3:: DESTINATION ${package_dir})
install(EXPORT IR3Libraries NAMESPACE IR3:: DESTINATION ${package_dir})
install(FILES cmake/IR3Dependencies.cmake cmake/IR3Functions.cmake
              ${PROJECT_BINARY_DIR}/package/IR3Config.cmake
              ${PROJECT_BINARY_DIR}/package/IR3ConfigVersion.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ir3)
set(CPACK_PACKAGE_CONTACT "The IR3 project")
set(CPACK_PACKAGE_DESCRIPTION
    "Compiler, assembler, simulator and libraries for Adreno and Mali GPUs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "glslang-tools, spirv-tools")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libmlir-22-dev, llvm-22-dev, mlir-22-tools, zlib1g-dev, libzstd-dev")
include(CPack)
