ir3_add_unittest(AmberTests
  ScriptTest.cpp

  LINK IR3Amber)
target_compile_definitions(AmberTests PRIVATE
  IR3_TEST_DIR="${PROJECT_SOURCE_DIR}/test")
