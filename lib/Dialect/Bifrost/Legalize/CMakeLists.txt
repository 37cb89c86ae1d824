ir3_add_library(IR3BifrostLegalize
  Helpers.cpp
  Legalize.cpp
  Linearize.cpp
  Scoreboard.cpp

  PCH Bifrost
  DEPENDS IR3BifrostLegalizeIncGen
  LINK
  IR3BifrostDialect
  MLIRPass
)
