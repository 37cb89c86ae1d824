ir3_add_tool(ir3-reduce
  Edits.cpp
  Reduce.cpp
  ir3-reduce.cpp

  PCH MLIR
  LINK IR3Flags MLIRReduce
)
