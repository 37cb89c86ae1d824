ir3_add_library(IR3NIRAnalysis
  Check.cpp
  Divergence.cpp
  Effects.cpp
  Induction.cpp
  Layout.cpp
  Ranges.cpp

  PCH NIR
  LINK IR3NIR
)
