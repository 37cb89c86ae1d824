cmake_minimum_required(VERSION 3.25)
project(ExamplePlugin LANGUAGES CXX)

find_package(IR3 REQUIRED)
ir3_add_plugin(ExamplePlugin CompareSquares.cpp)

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py.in @ONLY)
file(GENERATE OUTPUT test/lit.site.cfg.py
     INPUT ${CMAKE_CURRENT_BINARY_DIR}/test/lit.site.cfg.py.in)
add_custom_target(check
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}/test
  DEPENDS ExamplePlugin
  USES_TERMINAL)
