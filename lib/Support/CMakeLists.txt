ir3_add_library(IR3Support
  Files.cpp
  FrontEnd.cpp
  Hash.cpp

  PCH LLVM
)
target_include_directories(IR3Support PRIVATE ${IR3_SPIRV_INCLUDE_DIR})
