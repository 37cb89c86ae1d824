ir3_add_tool(ir3-opt
  ir3-opt.cpp

  PCH MLIR
  LINK IR3Flags IR3SPIRVToNIR MLIROptLib MLIRTransforms
)
