ir3_add_library(IR3Device
  Format.cpp
  Image.cpp
  Memory.cpp
  Resources.cpp
  Sampler.cpp
  StageIO.cpp
  Unsupported.cpp

  PCH LLVM)
