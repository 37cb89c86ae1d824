list(GET MLIR_INCLUDE_DIRS 0 mlir_include_dir)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

add_library(TestPlugin MODULE Inputs/TestPlugin.cpp)
ir3_configure_target(TestPlugin)
target_precompile_headers(TestPlugin REUSE_FROM IR3PchNIR)
set_target_properties(TestPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")

add_library(PatternPlugin MODULE Inputs/PatternPlugin.cpp)
ir3_configure_target(PatternPlugin)
target_precompile_headers(PatternPlugin REUSE_FROM IR3PchSelector)
set_target_properties(PatternPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")

add_library(MaliPlugin MODULE Inputs/MaliPlugin.cpp)
ir3_configure_target(MaliPlugin)
target_precompile_headers(MaliPlugin REUSE_FROM IR3PchBifrostSelector)
set_target_properties(MaliPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")

ir3_add_executable(two-compilers Inputs/TwoCompilers.cpp PCH LLVM LINK IR3PluginHost)
set_target_properties(two-compilers PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(TestPlugin MaliPlugin PatternPlugin two-compilers)

add_custom_target(check-ir3
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
add_dependencies(check-ir3 IR3C TestPlugin ir3-isa-check ir3-reference ir3-tools ir3-unittests)

# The example is built against the installed package. This only gives clang-tidy
# its generated files and a compile command.
ir3_tablegen(ExampleDialectGen mlir-tblgen ../examples/patterns/Extra.td
  ExtraDialect.h.inc "-gen-dialect-decls -dialect=extra"
  ExtraDialect.cpp.inc "-gen-dialect-defs -dialect=extra"
  Extra.h.inc -gen-op-decls
  Extra.cpp.inc -gen-op-defs)
add_library(ExampleDialect OBJECT EXCLUDE_FROM_ALL ../examples/patterns/Extra.cpp)
ir3_configure_target(ExampleDialect)
target_include_directories(ExampleDialect SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(check-ir3 ExampleDialectGen)
