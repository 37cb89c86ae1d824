# utils/fuzz builds this with the whole project instrumented.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  ir3_add_executable(ir3-fuzz
    ir3-fuzz.cpp

    LINK IR3Amber IR3Dialect IR3SPIRVImport IR3Support IR3Target MLIRParser
  )
  set_target_properties(ir3-fuzz PROPERTIES EXCLUDE_FROM_ALL ON)
  target_compile_options(ir3-fuzz PRIVATE -fsanitize=fuzzer)
  target_link_options(ir3-fuzz PRIVATE -fsanitize=fuzzer)
endif()
