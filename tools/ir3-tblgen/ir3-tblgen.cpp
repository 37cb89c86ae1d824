//===- ir3-tblgen.cpp - Turn the instruction table into C++ ---------------===//

#include "Table.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TableGen/Main.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace adreno::tblgen;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  using llvm::TableGen::Emitter::Opt;
  Opt opcodes("gen-opcodes", emitOpcodes, "The list of opcodes");
  Opt infos("gen-opcode-infos", emitOpcodeInfos, "What a compiler may do");
  Opt layouts("gen-layouts", emitLayouts, "The bits of each opcode");
  Opt syntaxes("gen-syntaxes", emitSyntaxes, "The text of each opcode");
  Opt reference("gen-reference", emitReference, "A page of documentation");
  llvm::cl::ParseCommandLineOptions(argc, argv,
                                    "Adreno instruction table generator\n");
  return llvm::TableGenMain(argv[0], llvm::TableGenMainFn());
}
