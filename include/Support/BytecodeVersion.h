//===- BytecodeVersion.h - A dialect's version in bytecode ------*- C++ -*-===//
//
// Bytecode stores properties by position, so a reader that is older than the
// file would misread it rather than fail. test/Formats holds a sample of each
// version that has been released.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_BYTECODEVERSION_H
#define IR3_SUPPORT_BYTECODEVERSION_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace ir3 {

/// Writes the version `current`, and refuses to read a later one.
template <uint64_t current>
struct BytecodeVersion : mlir::BytecodeDialectInterface {
  explicit BytecodeVersion(mlir::Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(current);
  }

  std::unique_ptr<mlir::DialectVersion>
  readVersion(mlir::DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (mlir::failed(reader.readVarInt(version)))
      return nullptr;
    if (version <= current)
      return std::make_unique<mlir::DialectVersion>();
    reader.emitError() << "version " << version << " of the "
                       << getDialect()->getNamespace()
                       << " dialect is newer than this build reads (" << current
                       << ")";
    return nullptr;
  }
};

} // namespace ir3

#endif // IR3_SUPPORT_BYTECODEVERSION_H
