ir3_add_tool(ir3-stats
  Cells.cpp
  Compare.cpp
  Measure.cpp
  Numbers.cpp
  SideBySide.cpp
  Table.cpp
  ir3-stats.cpp

  PCH LLVM
  LINK IR3Flags
)
