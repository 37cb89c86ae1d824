ir3_add_library(IR3Registration
  ApplyPDLL.cpp
  Pipeline.cpp
  PipelineBuilder.cpp
  Plugins.cpp
  Progress.cpp
  Registration.cpp
  RunPipeline.cpp
  Verify.cpp

  PCH MLIR
  DEPENDS IR3CompilerPassesGen
  LINK
  IR3Dialect
  IR3Legalize
  IR3NIR
  IR3NIRLowering
  IR3NIRToIR3
  IR3NIRTransforms
  IR3Prepare
  IR3RegAlloc
  IR3Scheduling
  IR3TargetLowering
  IR3Transforms
  IR3Uniform
  IR3Support
  IR3Target
  MLIRFuncDialect
  MLIRParser
  MLIRPass
  MLIRPluginsLib
  MLIRTransformUtils
)

ir3_add_library(IR3Compiler
  CacheKey.cpp
  Compiler.cpp
  Diagnostic.cpp
  Explain.cpp
  Instance.cpp
  Link.cpp
  Listing.cpp
  NIRRemarks.cpp
  Options.cpp
  Override.cpp
  Specializations.cpp

  PCH MLIR
  LINK
  IR3BuildId
  IR3Computerator
  IR3Emit
  IR3Registration
  IR3Report
  IR3SPIRVImport
)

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

  PCH MLIR
  LINK IR3Compiler
)
