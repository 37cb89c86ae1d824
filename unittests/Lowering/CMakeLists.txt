ir3_add_unittest(LoweringTests
  LoweringTest.cpp

  PCH NIR
  LINK IR3Interpreter IR3NIRLowering MLIRParser)
