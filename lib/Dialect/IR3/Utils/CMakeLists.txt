ir3_add_library(IR3Utils
  ConstFile.cpp
  Descriptors.cpp

  PCH IR3
  LINK
  IR3Dialect
  IR3Target
)
