file(READ Page.html page)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.html)

ir3_add_library(IR3Report
  Costs.cpp
  HTML.cpp
  JSON.cpp
  Loops.cpp
  Report.cpp
  Sources.cpp
  Text.cpp

  PCH LLVM
  LINK IR3Shader IR3Support
)
target_include_directories(IR3Report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
                           ${IR3_SPIRV_INCLUDE_DIR})
