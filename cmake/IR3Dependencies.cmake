# Finds MLIR and LLVM, for this build and for users of the installed package.

if(NOT MLIR_DIR AND DEFINED ENV{MLIR_DIR})
  set(MLIR_DIR $ENV{MLIR_DIR})
endif()
find_program(IR3_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(IR3_LLVM_CONFIG)
  execute_process(COMMAND ${IR3_LLVM_CONFIG} --prefix
                  OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(MLIR REQUIRED CONFIG HINTS ${llvm_prefix})
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "MLIR 22 is required, but ${MLIR_DIR} holds "
                      "${LLVM_PACKAGE_VERSION}; set MLIR_DIR")
endif()
set_property(GLOBAL PROPERTY IR3_MLIR_TBLGEN ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen)

# Debian's static MLIR libraries link the shared LLVM, which takes 16 ms to
# load: longer than most compiles. Point them at the static one instead.
foreach(target IN LISTS MLIR_EXPORTED_TARGETS)
  get_target_property(type ${target} TYPE)
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  if(type STREQUAL STATIC_LIBRARY AND "LLVM" IN_LIST libraries)
    list(TRANSFORM libraries REPLACE "^LLVM$" LLVMSupport)
    if(target STREQUAL MLIROptLib)
      list(APPEND libraries LLVMRemarks)
    elseif(target STREQUAL MLIRLLVMDialect)
      list(APPEND libraries LLVMAsmParser LLVMBitReader LLVMBitWriter LLVMCore)
    elseif(target STREQUAL MLIRLspServerSupportLib)
      list(APPEND libraries LLVMSupportLSP)
    endif()
    set_target_properties(${target} PROPERTIES
                          INTERFACE_LINK_LIBRARIES "${libraries}")
  endif()
endforeach()
