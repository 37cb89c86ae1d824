# cmake -DNM=PROGRAM -DARCHIVES=FILES -DOUTPUT=STEM -P ListExports.cmake
#
# Writes STEM.ld, which makes the linker take every member of the archives, and
# STEM.list, which makes it export their symbols.

execute_process(COMMAND ${NM} --extern-only --defined-only --print-file-name
                        ${ARCHIVES}
                OUTPUT_FILE ${OUTPUT}.nm ERROR_VARIABLE errors
                RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "${NM} failed: ${errors}")
endif()
file(STRINGS ${OUTPUT}.nm symbols REGEX " [BDRTVWu] [_A-Za-z0-9]+$" ENCODING UTF-8)
file(REMOVE ${OUTPUT}.nm)
# With these, every program would load Z3, zlib and zstd as it starts.
list(FILTER symbols EXCLUDE REGEX ":(Z3Solver|Compression|CRC)\\.cpp\\.o:")

# A weak symbol may come from any member, so only the others choose them.
set(strong ${symbols})
list(FILTER strong INCLUDE REGEX " [BDRT] [^ ]+$")
list(TRANSFORM strong REPLACE "^.* " "")
list(JOIN strong "\n" text)
file(WRITE ${OUTPUT}.ld "EXTERN(\n${text}\n)\n")

list(TRANSFORM symbols REPLACE "^.* " "")
list(REMOVE_DUPLICATES symbols)
list(JOIN symbols ";\n" text)
file(WRITE ${OUTPUT}.list "{\n${text};\n};\n")
