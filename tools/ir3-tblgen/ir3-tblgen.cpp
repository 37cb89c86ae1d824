//===- ir3-tblgen.cpp - Turn the instruction tables into C++ --------------===//

#include "Bifrost/Fields.h"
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

  namespace bifrost = ir3::bifrost::tblgen;
  [[maybe_unused]] Opt bifrostOptions[] = {
      {"gen-bifrost-modifiers", bifrost::emitModifiers, "Bifrost's modifiers"},
      {"gen-bifrost-opcodes", bifrost::emitOpcodes, "Bifrost's opcodes"},
      {"gen-bifrost-tables", bifrost::emitTables, "Their bits and text"},
      {"gen-bifrost-reference", bifrost::emitReference, "Their page"}};
  llvm::cl::ParseCommandLineOptions(argc, argv,
                                    "Instruction table generator\n");
  return llvm::TableGenMain(argv[0], llvm::TableGenMainFn());
}
