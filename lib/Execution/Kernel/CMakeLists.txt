ir3_add_library(IR3KernelCases
  Case.cpp
  Launch.cpp
  Printf.cpp
  Results.cpp

  PCH LLVM
  LINK IR3Device IR3Shader
)
