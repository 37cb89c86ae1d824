ir3_add_library(IR3NIRClaims
  Claim.cpp
  Verdict.cpp

  PCH NIR
  LINK IR3NIRRuleLanguage
)

find_path(IR3_Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3)
find_library(IR3_Z3_LIBRARY z3)
cmake_dependent_option(IR3_ENABLE_PROVER "Build ir3-opt --prove-rules, with Z3" ON
                       "IR3_Z3_INCLUDE_DIR;IR3_Z3_LIBRARY" OFF)
if(IR3_ENABLE_PROVER)
  ir3_add_library(IR3NIRProver
    EncodeFloats.cpp
    Encoder.cpp
    Z3Solver.cpp

    PCH NIR
    LINK IR3NIRClaims ${IR3_Z3_LIBRARY}
  )
  target_include_directories(IR3NIRProver SYSTEM PRIVATE ${IR3_Z3_INCLUDE_DIR})
endif()
