ir3_add_unittest(BifrostISATests
  AssemblyTest.cpp
  CheckTest.cpp
  EncodingTest.cpp
  QueryTest.cpp

  LINK IR3BifrostISA
)
