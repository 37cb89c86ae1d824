ir3_add_tool(ir3-translate
  Assembler.cpp
  Lists.cpp
  Translate.cpp
  ir3-translate.cpp

  PCH MLIR
  LINK IR3BifrostISA IR3Flags IR3Turnip
)
