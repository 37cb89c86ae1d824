// compile-cpp < FILE.spv: prints the assembly for an a660.

#include "Compiler/Compiler.h"
#include "Compiler/Listing.h"

#include <iostream>
#include <iterator>

int main() {
  std::string spirv(std::istreambuf_iterator<char>(std::cin), {});

  ir3::CompilerOptions options;
  options.target.gpu = "a660";
  auto compiler = ir3::Compiler::create(options);
  if (!compiler) {
    std::cerr << toString(compiler.takeError()) << "\n";
    return 1;
  }

  ir3::CompileResult result = (*compiler)->compile(spirv);
  std::cerr << ir3::toString(result.diagnostics);
  if (!result.program)
    return 1;
  std::cout << ir3::getListing(*result.program, "<stdin>");
}
