ir3_add_unittest(NIRTests
  DivisionTest.cpp
  EvaluateTest.cpp
  RangesTest.cpp
  RulesTest.cpp

  PCH NIR
  LINK IR3NIRTransforms
)
target_include_directories(NIRTests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
