ir3_add_library(IR3Device
  Assembly.cpp
  Draw.cpp
  Format.cpp
  Image.cpp
  Memory.cpp
  OutputMerger.cpp
  Rasterizer.cpp
  Recorder.cpp
  Resources.cpp
  Sampler.cpp
  StageIO.cpp
  Tessellator.cpp

  PCH LLVM
  LINK IR3Shader IR3Support)
