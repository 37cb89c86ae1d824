//===- Table.h - What the back ends of ir3-tblgen share -------------------===//

#ifndef IR3_TOOLS_IR3_TBLGEN_TABLE_H
#define IR3_TOOLS_IR3_TBLGEN_TABLE_H

#include "llvm/TableGen/Record.h"

namespace adreno::tblgen {

/// The Instruction records, in the order of their definitions.
std::vector<const llvm::Record *> instructions(const llvm::RecordKeeper &all);

/// A part of an instruction, as Base.td describes them.
struct Part {
  /// A C++ expression of type adreno::tables::Part.
  std::string code;
  /// The enumerator of Field, if the part is a field.
  llvm::StringRef field;
  /// The index among destinations and then sources, if it is a whole operand.
  std::optional<unsigned> operand;
};

/// Ends the program with an error at `instruction` if it has no such part.
Part resolvePart(const llvm::Record &instruction, llvm::StringRef name);

/// The enumerators of the fields that `instruction` encodes.
std::vector<llvm::StringRef> getFields(const llvm::Record &instruction);

void emitOpcodes(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitOpcodeInfos(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitLayouts(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitSyntaxes(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitReference(const llvm::RecordKeeper &all, llvm::raw_ostream &os);

} // namespace adreno::tblgen

#endif // IR3_TOOLS_IR3_TBLGEN_TABLE_H
