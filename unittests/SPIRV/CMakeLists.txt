ir3_add_unittest(SPIRVTests
  DamageTest.cpp
  LimitsTest.cpp

  LINK IR3SPIRVImport IR3Support
)
target_include_directories(SPIRVTests SYSTEM PRIVATE ${IR3_SPIRV_INCLUDE_DIR})
set_source_files_properties(DamageTest.cpp PROPERTIES COMPILE_DEFINITIONS
  IR3_SHADER_DIR="${PROJECT_SOURCE_DIR}/test/Target/SPIRV")
