cmake_minimum_required(VERSION 3.25)
project(IR3 VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An MLIR compiler from SPIR-V to Adreno machine code")

option(IR3_BUILD_TESTS "Build the unit and lit tests" ${PROJECT_IS_TOP_LEVEL})
option(IR3_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(IR3Dependencies)
include(AddIR3)

add_subdirectory(include)
add_subdirectory(lib)
add_subdirectory(tools)
if(IR3_BUILD_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
