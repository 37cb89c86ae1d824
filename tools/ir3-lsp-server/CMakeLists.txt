ir3_add_tool(ir3-lsp-server
  Screen.cpp
  ir3-lsp-server.cpp

  PCH MLIR
  LINK IR3Compiler MLIRLspServerLib
)
