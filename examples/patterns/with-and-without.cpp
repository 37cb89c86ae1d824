// with-and-without PLUGIN < FILE.spv: prints the assembly from a compiler that
// loads the plugin, and then from one beside it that does not.

#include "Compiler/Compiler.h"
#include "Compiler/Listing.h"

#include <iostream>
#include <iterator>

int main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: with-and-without PLUGIN < FILE.spv\n";
    return 1;
  }
  std::string spirv(std::istreambuf_iterator<char>(std::cin), {});

  llvm::ExitOnError orExit("with-and-without: ");
  auto with = orExit(ir3::Compiler::create({.dialectPlugins = {argv[1]}}));
  auto without = orExit(ir3::Compiler::create({}));
  for (const ir3::Compiler *compiler : {with.get(), without.get()}) {
    ir3::CompileResult result = compiler->compile(spirv);
    std::cerr << ir3::toString(result.diagnostics);
    if (!result.program)
      return 1;
    std::cout << ir3::getListing(*result.program, "<stdin>");
  }
}
