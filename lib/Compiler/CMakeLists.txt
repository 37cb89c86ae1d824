ir3_add_library(IR3Compiler
  Advice.cpp
  ApplyPDLL.cpp
  Backend.cpp
  CacheKey.cpp
  Check.cpp
  CompiledShader.cpp
  Compiler.cpp
  Diagnostic.cpp
  Explain.cpp
  Instance.cpp
  Lanes.cpp
  Link.cpp
  ModuleTarget.cpp
  NIRRemarks.cpp
  Options.cpp
  Pipeline.cpp
  PipelineBuilder.cpp
  PipelineFiles.cpp
  Plugins.cpp
  Progress.cpp
  Registration.cpp
  RewriteWatcher.cpp
  Rules.cpp
  RunPipeline.cpp
  Specializations.cpp
  Verify.cpp

  PCH NIR
  DEPENDS IR3CompilerPassesGen
  LINK
  IR3BuildId
  IR3BuiltinBackends
  IR3NIRKernel
  IR3NIRLowering
  IR3NIRTransforms
  IR3Report
  IR3SPIRVImport
  MLIRParser
  MLIRPass
  MLIRPluginsLib
  MLIRTransformUtils
  MLIRTransforms
  ${CMAKE_DL_LIBS}
)
# The back ends call the compiler, and it calls them.
set_property(TARGET IR3Compiler PROPERTY LINK_INTERFACE_MULTIPLICITY 3)

add_custom_command(
  OUTPUT BuildId.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
          -DTOOLCHAIN=${LLVM_PACKAGE_VERSION}-${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/BuildId.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildId.cmake
  DEPENDS ${PROJECT_SOURCE_DIR}/cmake/BuildId.cmake
  DEPFILE BuildId.cpp.d
  VERBATIM)
ir3_add_library(IR3BuildId BuildId.cpp)

ir3_add_library(IR3Flags
  Flags.cpp
  RewriteFlags.cpp

  PCH MLIR
  LINK IR3Compiler
)
