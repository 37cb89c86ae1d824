cmake_minimum_required(VERSION 3.25)
project(Embed LANGUAGES C CXX)

# Uses the installed package, or builds the compiler from IR3_URL.
if(IR3_URL)
  include(FetchContent)
  FetchContent_Declare(IR3 GIT_REPOSITORY ${IR3_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(IR3)
else()
  find_package(IR3 REQUIRED)
endif()

add_executable(compile-c compile.c)
target_link_libraries(compile-c PRIVATE IR3::C)

add_executable(compile-cpp compile.cpp)
target_link_libraries(compile-cpp PRIVATE IR3::Compiler)

ir3_compile_shaders(shaders GPU a630 EMIT asm SOURCES ../shaders/saxpy.comp)
