ir3_add_unittest(CodeGenTests
  AllocationTest.cpp
  SchedulingTest.cpp
  Toy.cpp

  LINK IR3CodeGen MLIRParser
)
