//===- TwoCompilers.cpp - Ask for a pass with its plugin and without ------===//
//
// two-compilers PLUGIN PASS
//
//===----------------------------------------------------------------------===//

#include "Compiler/Compiler.h"

#include "llvm/Support/raw_ostream.h"

int main(int argc, char **argv) {
  if (argc != 3)
    return 1;
  for (bool loads : {true, false, true}) {
    ir3::CompilerOptions options;
    if (loads)
      options.passPlugins = {argv[1]};
    options.insertions = {{.anchor = "optimize", .passes = argv[2]}};
    auto compiler = ir3::Compiler::create(options);
    llvm::outs() << (loads ? "with the plugin: " : "without: ")
                 << (compiler ? "created" : toString(compiler.takeError()))
                 << "\n";
  }
}
