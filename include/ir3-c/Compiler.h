/*===- Compiler.h - Compile SPIR-V for Adreno, from C
 * -----------------------===*
 *
 * Create a compiler once, then compile from any number of threads. Nothing here
 * prints or exits.
 *
 * Options are "NAME=VALUE" strings in an array that ends with NULL, so that new
 * ones do not change this interface. docs/library.md lists them. NULL stands
 * for an empty array.
 *
 *===----------------------------------------------------------------------===*/

#ifndef IR3_C_COMPILER_H
#define IR3_C_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using) */
typedef struct IR3Compiler IR3Compiler;
typedef struct IR3Result IR3Result;

typedef enum IR3Status {
  IR3_SUCCESS = 0,
  IR3_ERROR = 1,
  /** The shader is valid, but needs what the GPU or this compiler lacks. */
  IR3_UNSUPPORTED = 2
} IR3Status;

typedef enum IR3Variant {
  IR3_MAIN = 0,
  /** The position-only form of a vertex shader. */
  IR3_BINNING = 1
} IR3Variant;
/* NOLINTEND(modernize-use-using) */

/** Such as "0.1.0". */
const char *ir3GetVersion(void);

/** Never returns NULL. If the options are wrong, every compile fails with the
 * message that ir3CompilerGetError gives. */
IR3Compiler *ir3CompilerCreate(const char *const *options);
/** NULL if the compiler is usable. */
const char *ir3CompilerGetError(const IR3Compiler *compiler);
/** Takes NULL too. Results may outlive their compiler. */
void ir3CompilerDestroy(IR3Compiler *compiler);

/** Compiles `size` bytes of either byte order and any alignment. Never returns
 * NULL. What the functions below return lives as long as the result. */
IR3Result *ir3Compile(const IR3Compiler *compiler, const void *spirv,
                      size_t size, const char *const *options);
/** Takes NULL too. */
void ir3ResultDestroy(IR3Result *result);

IR3Status ir3ResultGetStatus(const IR3Result *result);
/** A line for each message; empty if there are none. */
const char *ir3ResultGetDiagnostics(const IR3Result *result);

/** The instruction words, without padding. NULL, with a count of 0, if there is
 * no such variant. */
const uint64_t *ir3ResultGetCode(const IR3Result *result, IR3Variant variant,
                                 size_t *count);
/** Reads a statistic by its name in the JSON form, such as "instrs". Returns
 * false if there is no such statistic or variant. */
bool ir3ResultGetStat(const IR3Result *result, IR3Variant variant,
                      const char *name, uint32_t *value);
/** The whole program with its ABI record, or NULL after a failure. */
const char *ir3ResultGetJSON(const IR3Result *result);

#ifdef __cplusplus
}
#endif

#endif /* IR3_C_COMPILER_H */
