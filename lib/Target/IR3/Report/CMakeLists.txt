ir3_add_library(IR3AdrenoReport
  Analysis.cpp
  Describe.cpp
  Figures.cpp
  Pressure.cpp

  PCH LLVM
  LINK IR3ISA IR3Report
)
