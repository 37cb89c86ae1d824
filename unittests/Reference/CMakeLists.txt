ir3_add_unittest(ReferenceTests
  EstimateTest.cpp
  ReferenceTest.cpp

  LINK IR3Referee IR3SPIRVImport IR3Support
)
target_include_directories(ReferenceTests PRIVATE
  ${PROJECT_SOURCE_DIR}/lib/Execution/Reference)
