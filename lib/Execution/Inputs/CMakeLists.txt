ir3_add_library(IR3Inputs
  Neighbours.cpp
  Reflection.cpp
  Scene.cpp
  SceneData.cpp
  Values.cpp

  PCH NIR
  LINK IR3Amber IR3NIRAnalysis
)
