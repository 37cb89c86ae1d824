ir3_add_unittest(CompilerTests
  CAPITest.cpp
  CompilerTest.cpp
  IsolationTest.cpp

  LINK IR3C IR3Compiler
)
