ir3_add_executable(ir3-rulegen
  ir3-rulegen.cpp

  PCH NIR
  LINK IR3NIRRuleLanguage IR3Support)
