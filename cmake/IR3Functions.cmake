# For users of the package, whether it is installed or a subproject.

# ir3_compile_shaders(TARGET SOURCES files... [GPU a750] [EMIT json|bin|asm]
#                     [OUTPUT_DIRECTORY dir] [OPTIONS flags...] [DEPENDS files...])
#
# Adds TARGET, built by default, which compiles each file to NAME.EMIT: blur.comp
# gives blur.comp.json. Its property IR3_OUTPUTS lists the results.
function(ir3_compile_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "GPU;EMIT;OUTPUT_DIRECTORY"
                        "SOURCES;OPTIONS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_SOURCES)
    message(FATAL_ERROR "ir3_compile_shaders(${target}) takes SOURCES files...")
  endif()
  if(NOT ARG_EMIT)
    set(ARG_EMIT json)
  endif()
  if(ARG_GPU)
    list(APPEND ARG_OPTIONS --gpu=${ARG_GPU})
  endif()
  if(NOT ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY ${target}.shaders)
  endif()
  cmake_path(ABSOLUTE_PATH ARG_OUTPUT_DIRECTORY
             BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(outputs "")
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    set(output "${ARG_OUTPUT_DIRECTORY}/${name}.${ARG_EMIT}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "ir3_compile_shaders(${target}) has two ${name}")
    endif()
    cmake_path(REPLACE_EXTENSION source LAST_ONLY spec OUTPUT_VARIABLE spec)
    file(GLOB specs CONFIGURE_DEPENDS "${source}.spec" "${spec}")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${ARG_OUTPUT_DIRECTORY}"
      COMMAND IR3::ir3-translate ${ARG_OPTIONS} --emit=${ARG_EMIT}
              -o "${output}" "${source}"
      DEPENDS IR3::ir3-translate "${source}" ${specs} ${ARG_DEPENDS}
      COMMENT "Compiling shader ${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
  set_property(TARGET ${target} PROPERTY IR3_OUTPUTS ${outputs})
endfunction()

# ir3_add_plugin(NAME sources... [DIALECT name FILE.td])
#
# Builds NAME.so for --load-pass-plugin or --load-dialect-plugin. It links
# nothing: the tool that loads it supplies MLIR and the dialects.
#
# With DIALECT, the sources can include the dialect's class from
# FILEDialect.h.inc and FILEDialect.cpp.inc, and its ops from FILE.h.inc and
# FILE.cpp.inc.
function(ir3_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" DIALECT)
  add_library(${name} MODULE ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE IR3::Headers)
  set_target_properties(${name} PROPERTIES PREFIX "")
  if(NOT ARG_DIALECT)
    return()
  endif()

  list(POP_FRONT ARG_DIALECT dialect input)
  if(NOT input OR ARG_DIALECT)
    message(FATAL_ERROR "ir3_add_plugin(${name}) takes DIALECT name FILE.td")
  endif()
  cmake_path(ABSOLUTE_PATH input)
  cmake_path(GET input STEM stem)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.generated")
  file(MAKE_DIRECTORY "${folder}")
  get_property(tblgen GLOBAL PROPERTY IR3_MLIR_TBLGEN)
  set(suffixes Dialect.h Dialect.cpp .h .cpp)
  set(kinds dialect-decls dialect-defs op-decls op-defs)
  foreach(suffix kind IN ZIP_LISTS suffixes kinds)
    set(output "${folder}/${stem}${suffix}.inc")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${tblgen}" -gen-${kind} -dialect=${dialect} "${input}"
              "-I$<JOIN:$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>,;-I>"
              -o "${output}"
      DEPENDS "${input}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${name} PRIVATE "${output}")
  endforeach()
  target_include_directories(${name} SYSTEM PRIVATE "${folder}")
endfunction()
