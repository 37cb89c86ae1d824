if(TARGET IR3NIRProver)
  ir3_add_executable(ir3-prove
    ir3-prove.cpp

    PCH NIR
    LINK IR3NIRProver IR3Support)
  add_dependencies(ir3-tools ir3-prove)
  set_property(GLOBAL APPEND PROPERTY IR3_TOOLS ir3-prove)
endif()
