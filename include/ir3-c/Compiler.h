/*===- Compiler.h - Compile SPIR-V for a GPU, from C ----------------------===*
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

/** One shader of a pipeline, as the arguments of ir3Compile. */
typedef struct IR3Stage {
  const void *spirv;
  size_t size;
  const char *const *options;
} IR3Stage;

/** `text` ends with a line break, and lives until the callback returns. */
typedef void (*IR3LogCallback)(void *userData, const char *text);
/* NOLINTEND(modernize-use-using) */

/** Such as "0.1.0". */
const char *ir3GetVersion(void);

/** The name of the GPU that the kernel knows by this number, or NULL. */
const char *ir3GetGPUName(uint64_t chipId);

/** Never returns NULL. If the options are wrong, every compile fails with the
 * message that ir3CompilerGetError gives. */
IR3Compiler *ir3CompilerCreate(const char *const *options);
/** NULL if the compiler is usable. */
const char *ir3CompilerGetError(const IR3Compiler *compiler);
/** Sends what the debug switches print to `callback`, or nowhere if it is NULL.
 * It may be called from any thread that compiles, or from one of the library's
 * own, but never from two at once. */
void ir3CompilerSetLog(IR3Compiler *compiler, IR3LogCallback callback,
                       void *userData);
/** Takes NULL too. Results may outlive their compiler. */
void ir3CompilerDestroy(IR3Compiler *compiler);

/** Compiles `size` bytes of either byte order and any alignment. Never returns
 * NULL. What the functions below return lives as long as the result. */
IR3Result *ir3Compile(const IR3Compiler *compiler, const void *spirv,
                      size_t size, const char *const *options);
/** Compiles all the stages of a pipeline together, and puts a result for each
 * in `results`. The programs work only with one another. If any fails they all
 * do.
 */
void ir3CompileLinked(const IR3Compiler *compiler, const IR3Stage *stages,
                      size_t count, IR3Result **results);
/** Takes NULL too. */
void ir3ResultDestroy(IR3Result *result);

IR3Status ir3ResultGetStatus(const IR3Result *result);
/** A line for each message; empty if there are none. */
const char *ir3ResultGetDiagnostics(const IR3Result *result);

/** The name of the program's GPU, or NULL after a failure. */
const char *ir3ResultGetGPU(const IR3Result *result);

/** What a driver loads: instruction words for Adreno, an ELF object for AMD.
 * NULL, with a size of 0, if there is no such variant. */
const void *ir3ResultGetBytes(const IR3Result *result, IR3Variant variant,
                              size_t *size);
/** An Adreno's instruction words, without padding. NULL, with a count of 0, for
 * another GPU or if there is no such variant. */
const uint64_t *ir3ResultGetCode(const IR3Result *result, IR3Variant variant,
                                 size_t *count);
/** Reads a statistic by its column in ir3-stats, such as "instrs". Returns
 * false if this variant has no such statistic. */
bool ir3ResultGetStat(const IR3Result *result, IR3Variant variant,
                      const char *name, uint32_t *value);
/** The name of the program's statistic number `index`; NULL past the last. */
const char *ir3ResultGetStatName(const IR3Result *result, size_t index);
/** The whole program with its ABI record, or NULL after a failure. */
const char *ir3ResultGetJSON(const IR3Result *result);

/** The program as bytes that this and every later release can load. NULL, with
 * a size of 0, after a failure. */
const void *ir3ResultStore(const IR3Result *result, size_t *size);
/** Reads those bytes, or the JSON form, which has no checksum. Never returns
 * NULL: for damaged bytes or malformed JSON, the result is an error. */
IR3Result *ir3ResultLoad(const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif /* IR3_C_COMPILER_H */
