/* compile-c [NAME=VALUE...] < FILE.spv: prints the size of the code. */

#include <ir3-c/Compiler.h>

#include <stdio.h>

static char spirv[1 << 20];

int main(int argc, char **argv) {
  size_t size = fread(spirv, 1, sizeof spirv, stdin);

  IR3Compiler *compiler = ir3CompilerCreate((const char *const *)argv + 1);
  const char *options[] = {"name=<stdin>", NULL};
  IR3Result *result = ir3Compile(compiler, spirv, size, options);
  fputs(ir3ResultGetDiagnostics(result), stderr);

  IR3Status status = ir3ResultGetStatus(result);
  size_t words;
  if (ir3ResultGetCode(result, IR3_MAIN, &words))
    printf("%zu words\n", words);

  ir3ResultDestroy(result);
  ir3CompilerDestroy(compiler);
  return status == IR3_SUCCESS ? 0 : 1;
}
