ir3_add_library(IR3Amber
  AmberCommands.cpp
  AmberDeclarations.cpp
  AmberPipeline.cpp
  DataType.cpp
  Expectations.cpp
  Lexer.cpp
  Parser.cpp
  PNG.cpp
  Requirements.cpp
  Runner.cpp
  Script.cpp
  VkScript.cpp

  PCH LLVM
  LINK IR3Device IR3Support)
