ir3_add_library(IR3NIRRuleLanguage
  Check.cpp
  Parser.cpp
  Rule.cpp

  PCH NIR
  LINK IR3NIR
)

add_custom_command(
  OUTPUT Builtin.cpp.inc
  COMMAND ir3-rulegen ${CMAKE_CURRENT_SOURCE_DIR}/Builtin.rules Builtin.cpp.inc
  DEPENDS ir3-rulegen Builtin.rules
  VERBATIM)
add_custom_target(IR3NIRRulesIncGen DEPENDS Builtin.cpp.inc)

ir3_add_library(IR3NIRRules
  Rewriter.cpp
  RuleSet.cpp

  PCH NIR
  DEPENDS IR3NIRRulesIncGen
  LINK IR3NIRAnalysis IR3NIRRuleLanguage
)
target_include_directories(IR3NIRRules SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(IR3_INSTALL)
  install(FILES Builtin.rules TYPE DOC)
endif()
