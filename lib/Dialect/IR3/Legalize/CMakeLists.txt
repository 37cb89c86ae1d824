ir3_add_library(IR3Legalize
  FormRepeats.cpp
  Legalize.cpp
  Linearize.cpp
  MarkLastUses.cpp
  Outstanding.cpp

  PCH IR3
  DEPENDS IR3LegalizeIncGen
  LINK
  IR3Analysis
  IR3Utils
  MLIRPass
)
