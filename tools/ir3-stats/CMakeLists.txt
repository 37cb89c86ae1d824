ir3_add_tool(ir3-stats
  Compare.cpp
  Measure.cpp
  Table.cpp
  ir3-stats.cpp

  PCH LLVM
  LINK IR3Flags
)
