ir3_add_library(IR3Interpreter
  Images.cpp
  Interpreter.cpp
  Memory.cpp
  Stages.cpp
  Subgroups.cpp
  Wave.cpp

  PCH NIR
  DEPENDS IR3NIRIncGen
  LINK
  IR3Device
  IR3NIR
)
