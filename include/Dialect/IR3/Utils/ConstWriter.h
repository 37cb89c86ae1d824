//===- ConstWriter.h - Store registers in the const file --------*- C++ -*-===//

#ifndef IR3_DIALECT_IR3_UTILS_CONSTWRITER_H
#define IR3_DIALECT_IR3_UTILS_CONSTWRITER_H

#include "Dialect/IR3/IR/Builder.h"

namespace ir3 {

/// Emits `stc`s to rising dwords, each after the one before. Beyond the dwords
/// that its immediate can reach, `stc` adds a1.x, which they share.
class ConstWriter {
public:
  /// A run needs consecutive registers, so runs are kept to a vec4.
  static constexpr uint32_t longestRun = 4;

  explicit ConstWriter(Builder &b) : b(b) {}

  void store(llvm::ArrayRef<mlir::Value> run, uint32_t dword) {
    constexpr uint32_t reach = 256;
    if (dword - origin >= reach) {
      origin = dword;
      a1 = b.mov(b.imm(origin, true), Register::a1());
    }
    b.inst(adreno::Opcode::Stc, {}, 0, {run, b.imm(dword - origin), a1},
           {.count = uint16_t(run.size())});
  }

private:
  Builder &b;
  mlir::Value a1;
  uint32_t origin = 0;
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_CONSTWRITER_H
