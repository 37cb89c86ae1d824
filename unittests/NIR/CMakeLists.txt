ir3_add_unittest(NIRTests
  DivisionTest.cpp
  EvaluateTest.cpp
  RangesTest.cpp
  RulesTest.cpp

  PCH NIR
  LINK IR3NIRClaims IR3NIRTransforms
)
target_include_directories(NIRTests PRIVATE ${PROJECT_SOURCE_DIR}/lib)

if(TARGET IR3NIRProver)
  ir3_add_unittest(ProverTests EncodingTest.cpp PCH NIR LINK IR3NIRProver)
endif()
