# How this project's libraries, programs and generated files are declared.

include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/IR3)

add_custom_target(ir3-generated)
add_custom_target(ir3-tools)

function(ir3_add_includes target scope)
  target_include_directories(${target} ${scope}
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # Generated code is not held to our warnings.
  target_include_directories(${target} SYSTEM ${scope}
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
    "$<BUILD_INTERFACE:${MLIR_INCLUDE_DIRS}>"
    "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
endfunction()

function(ir3_configure_target target)
  ir3_add_includes(${target} PUBLIC)
  # The evaluators and the simulator must round after every operation.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
    -fno-exceptions -ffp-contract=off -fno-semantic-interposition
    -ffunction-sections -fdata-sections -fvisibility-inlines-hidden
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    $<$<BOOL:${IR3_WERROR}>:-Werror>
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

# ir3_add_precompiled_header(NAME HEADER [DEPENDS targets...])
#
# Parsing MLIR's headers is most of the time spent on a small file.
function(ir3_add_precompiled_header name header)
  cmake_parse_arguments(ARG "" "" "DEPENDS" ${ARGN})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch/Empty.cpp CONTENT "")
  add_library(IR3Pch${name} OBJECT EXCLUDE_FROM_ALL
              ${PROJECT_BINARY_DIR}/pch/Empty.cpp)
  ir3_configure_target(IR3Pch${name})
  target_precompile_headers(IR3Pch${name} PRIVATE
                            ${PROJECT_SOURCE_DIR}/cmake/pch/${header})
  if(ARG_DEPENDS)
    add_dependencies(IR3Pch${name} ${ARG_DEPENDS})
  endif()
endfunction()

ir3_add_precompiled_header(LLVM LLVM.h)
ir3_add_precompiled_header(MLIR MLIR.h)

# ir3_add_library(NAME sources... [PCH LLVM|MLIR|NIR] [DEPENDS generators...]
#                 [LINK libraries...])
function(ir3_add_library name)
  cmake_parse_arguments(ARG "" "PCH" "DEPENDS;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  ir3_configure_target(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK} LLVMSupport)
  if(ARG_PCH)
    target_precompile_headers(${name} REUSE_FROM IR3Pch${ARG_PCH})
  endif()
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
endfunction()

# ir3_add_backend(NAME sources... [as for ir3_add_library])
#
# Adds the library IR3NAME, which defines ir3::createNAMEBackend().
function(ir3_add_backend name)
  ir3_add_library(IR3${name} ${ARGN})
  target_link_libraries(IR3${name} PUBLIC IR3Compiler)
  set_property(GLOBAL APPEND PROPERTY IR3_BACKENDS ${name})
endfunction()

# Adds the library that creates every back end added so far.
function(ir3_list_backends)
  get_property(names GLOBAL PROPERTY IR3_BACKENDS)
  # Adreno has the default GPU, so lists start with it.
  list(PREPEND names Adreno)
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    string(APPEND declarations "std::unique_ptr<Backend> create${name}Backend();\n")
    string(APPEND calls "  all.push_back(create${name}Backend());\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/BuiltinBackends.cpp.in
                 BuiltinBackends.cpp @ONLY)
  list(TRANSFORM names PREPEND IR3)
  ir3_add_library(IR3BuiltinBackends BuiltinBackends.cpp PCH LLVM LINK ${names})
endfunction()

# ir3_add_executable(NAME sources... [PCH ...] [LINK libraries...])
function(ir3_add_executable name)
  cmake_parse_arguments(ARG "" "PCH" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  ir3_configure_target(${name})
  # Matches the libraries' -fPIC, so that both share a precompiled header.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  target_link_libraries(${name} PRIVATE ${ARG_LINK} LLVMSupport)
  target_link_options(${name} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  if(ARG_PCH)
    target_precompile_headers(${name} REUSE_FROM IR3Pch${ARG_PCH})
  endif()
endfunction()

# Lets `target`, once it is installed in `folder`, load our shared libraries
# wherever the prefix has been moved.
function(ir3_find_own_libraries target folder)
  file(RELATIVE_PATH path ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH $ORIGIN/${path})
endfunction()

# ir3_add_tool(NAME sources... [PCH ...] [LINK libraries...])
#
# A program that users run. It is installed, and loads plugins.
function(ir3_add_tool name)
  ir3_add_executable(${name} ${ARGN})
  add_executable(IR3::${name} ALIAS ${name})
  add_dependencies(ir3-tools ${name})
  set_property(GLOBAL APPEND PROPERTY IR3_TOOLS ${name})
  ir3_find_own_libraries(${name} ${CMAKE_INSTALL_FULL_BINDIR})
  target_link_libraries(${name} PRIVATE IR3PluginHost)
endfunction()

# ir3_add_unittest(NAME sources... [LINK libraries...])
#
# lit finds every program in build/unittests whose name ends in "Tests".
function(ir3_add_unittest name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  ir3_add_executable(${name} ${ARG_UNPARSED_ARGUMENTS}
                     LINK ${ARG_LINK} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
  add_dependencies(ir3-unittests ${name})
endfunction()

# ir3_tablegen(TARGET TOOL INPUT OUTPUT "flags" [OUTPUT "flags"]...)
#
# Runs TOOL (mlir-tblgen or ir3-tblgen) on INPUT once for each OUTPUT. TARGET
# builds them all.
function(ir3_tablegen target tool input)
  set(pairs ${ARGN})
  set(includes ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
  list(TRANSFORM includes PREPEND -I)
  while(pairs)
    list(POP_FRONT pairs output flags)
    separate_arguments(flags)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${tool} ${flags} ${includes} ${CMAKE_CURRENT_SOURCE_DIR}/${input}
              --write-if-changed -o ${output} -d ${output}.d
      DEPENDS ${tool} ${input}
      DEPFILE ${output}.d
      VERBATIM)
    list(APPEND outputs ${output})
  endwhile()
  add_custom_target(${target} DEPENDS ${outputs})
  add_dependencies(ir3-generated ${target})
endfunction()

# Adds each folder below this one that has a CMakeLists.txt.
function(ir3_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
