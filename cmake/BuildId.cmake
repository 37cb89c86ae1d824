# cmake -DROOT=DIR -DTOOLCHAIN=TEXT -DOUTPUT=FILE -P BuildId.cmake
#
# Writes a function that returns a hash of the library's sources, so that a
# cached program is never used by another build of the compiler.

file(GLOB_RECURSE sources ${ROOT}/include/* ${ROOT}/lib/*
     ${ROOT}/tools/ir3-tblgen/*)
set(hashes ${TOOLCHAIN})
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id ${hashes})

file(WRITE ${OUTPUT}
     "namespace ir3 {\nconst char *getBuildId() { return \"${id}\"; }\n}\n")
list(TRANSFORM sources REPLACE "([ #])" "\\\\\\1")
string(REGEX REPLACE "([ #])" "\\\\\\1" target ${OUTPUT})
list(JOIN sources " " prerequisites)
file(WRITE ${OUTPUT}.d "${target}: ${prerequisites}\n")
