if(IR3_ENABLE_LLVM)
  # The shared LLVM comes first, so that nothing is taken from the static one.
  set(host LLVM IR3Host)
endif()
ir3_add_unittest(LoweringTests
  LoweringTest.cpp

  PCH NIR
  LINK ${host} IR3Interpreter IR3NIRLowering MLIRParser)
set_source_files_properties(LoweringTest.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_ENABLE_LLVM=$<BOOL:${IR3_ENABLE_LLVM}>)
