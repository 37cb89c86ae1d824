ir3_add_library(IR3Check
  Record.cpp
  Uniformity.cpp

  PCH IR3
  LINK IR3Utils
)
