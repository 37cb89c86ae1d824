# IR3PluginHost, which users know as IR3::Compiler: the compiler, and what lets a
# program load plugins. A plugin links nothing, so the program must hold and
# export all that it may call. Every program takes that from one list, so that a
# plugin which works in one works in all.

add_library(IR3PluginHost INTERFACE)
target_link_libraries(IR3PluginHost INTERFACE IR3Compiler)
set(export_files "")
if(NOT IR3_ENABLE_PLUGINS)
  return()
endif()

set(libraries
  IR3Adreno IR3Analysis IR3BifrostDialect IR3BifrostISA IR3BifrostTarget
  IR3BifrostTransforms IR3CodeGen IR3Compiler IR3Dialect IR3ISA
  IR3MachineDialect IR3NIR IR3NIRAnalysis IR3NIRLowering IR3NIRToBifrost
  IR3NIRToIR3 IR3NIRTransforms IR3Patterns IR3Selection IR3Shader IR3Support
  IR3Target IR3Transforms IR3Utils
  MLIRAnalysis MLIRAsmParser MLIRBytecodeOpInterface MLIRCallInterfaces
  MLIRControlFlowInterfaces MLIRDataLayoutInterfaces MLIRFuncDialect
  MLIRFunctionInterfaces MLIRIR MLIRInferIntRangeCommon
  MLIRInferIntRangeInterface MLIRInferTypeOpInterface MLIRLoopLikeInterface
  MLIRPDLDialect MLIRPDLInterpDialect MLIRParser MLIRPass MLIRRewrite
  MLIRSideEffectInterfaces MLIRSupport MLIRTransformUtils MLIRTransforms
  LLVMSupport)
target_link_libraries(IR3PluginHost INTERFACE ${libraries})

set(folder ${PROJECT_BINARY_DIR}/package)
set(export_files ${folder}/Exports.ld ${folder}/Exports.list
                 ${folder}/Exports.map)
configure_file(cmake/Exports.map ${folder}/Exports.map COPYONLY)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_custom_command(
  OUTPUT ${folder}/Exports.ld ${folder}/Exports.list
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DARCHIVES=${archives}"
          -DOUTPUT=${folder}/Exports
          -P ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
  DEPENDS ${libraries} ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
  VERBATIM)
add_custom_target(ir3-exports DEPENDS ${export_files})
add_dependencies(IR3PluginHost ir3-exports)

set(from "$<BUILD_INTERFACE:${folder}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${package_dir}>")
foreach(option ${from}/Exports.ld --dynamic-list=${from}/Exports.list
               --version-script=${from}/Exports.map)
  target_link_options(IR3PluginHost INTERFACE
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:${option}>")
endforeach()
set_property(TARGET IR3PluginHost PROPERTY INTERFACE_LINK_DEPENDS
             "$<BUILD_INTERFACE:${export_files}>")
