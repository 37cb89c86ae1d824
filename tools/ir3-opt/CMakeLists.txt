ir3_add_tool(ir3-opt
  ir3-opt.cpp

  PCH MLIR
  LINK IR3NIRToAMDGPU IR3Registration IR3SPIRVToNIR IR3Support MLIROptLib
       MLIRTransforms
)
