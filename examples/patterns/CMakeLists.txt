cmake_minimum_required(VERSION 3.25)
project(ExamplePatterns LANGUAGES CXX)

find_package(IR3 REQUIRED)
ir3_add_plugin(Lowering Lowering.cpp)
ir3_add_plugin(Selection Selection.cpp)
ir3_add_plugin(Peephole Peephole.cpp)
ir3_add_plugin(Extra Extra.cpp DIALECT extra Extra.td)

add_executable(with-and-without with-and-without.cpp)
target_link_libraries(with-and-without PRIVATE IR3::Compiler)

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py.in @ONLY)
file(GENERATE OUTPUT test/lit.site.cfg.py
     INPUT ${CMAKE_CURRENT_BINARY_DIR}/test/lit.site.cfg.py.in)
add_custom_target(check
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}/test
  DEPENDS Extra Lowering Peephole Selection with-and-without
  USES_TERMINAL)
