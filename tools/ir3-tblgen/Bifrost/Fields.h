//===- Fields.h - What the back ends for Bifrost share --------------------===//

#ifndef IR3_TOOLS_IR3_TBLGEN_BIFROST_FIELDS_H
#define IR3_TOOLS_IR3_TBLGEN_BIFROST_FIELDS_H

#include "llvm/TableGen/Record.h"

namespace ir3::bifrost::tblgen {

/// A modifier, or one source's instance of it.
struct Field {
  const llvm::Record *record;
  /// As layouts name it: "round", "neg1".
  std::string name;
  int source;
  /// Its bits in the class Modifiers.
  unsigned offset, width;
  /// The text of each value in a layout.
  std::vector<std::string> values;

  /// "Field::Neg1".
  std::string enumerator() const;
};

/// In the order of the enumeration Field.
std::vector<Field> getFields(const llvm::RecordKeeper &all);

/// The records that derive from `base`, in the order of their definitions.
std::vector<const llvm::Record *> inOrder(const llvm::RecordKeeper &all,
                                          llvm::StringRef base);

/// Prints what Tables.inc says of the modifiers.
void emitFieldInfos(const llvm::RecordKeeper &all, llvm::raw_ostream &os);

void emitModifiers(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitOpcodes(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitTables(const llvm::RecordKeeper &all, llvm::raw_ostream &os);
void emitReference(const llvm::RecordKeeper &all, llvm::raw_ostream &os);

} // namespace ir3::bifrost::tblgen

#endif // IR3_TOOLS_IR3_TBLGEN_BIFROST_FIELDS_H
