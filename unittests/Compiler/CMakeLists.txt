ir3_add_unittest(CompilerTests
  BackendTest.cpp
  CAPITest.cpp
  CompilerTest.cpp
  IsolationTest.cpp

  LINK IR3C IR3Compiler
)
set_source_files_properties(CAPITest.cpp PROPERTIES
  COMPILE_DEFINITIONS IR3_ENABLE_LLVM=$<BOOL:${IR3_ENABLE_LLVM}>)
