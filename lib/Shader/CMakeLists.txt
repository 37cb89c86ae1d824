ir3_add_library(IR3Shader
  Kernel.cpp
  Layout.cpp
  Options.cpp
  Stage.cpp

  PCH LLVM
  LINK IR3Support
)
