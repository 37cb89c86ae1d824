//===- Extensions.cpp - Where a plugin adds patterns ----------------------===//
//
// The functions are kept on the builtin dialect, which every context has.
//
//===----------------------------------------------------------------------===//

#include "Support/Extensions.h"

#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;
using ir3::detail::AnyFunction;

using Entry = std::pair<StringRef, AnyFunction>;

namespace {
struct Entries : DialectInterface::Base<Entries> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Entries)
  explicit Entries(Dialect *dialect) : Base(dialect) {}

  SmallVector<Entry> all;
};

struct AddEntry : DialectExtension<AddEntry, BuiltinDialect> {
  explicit AddEntry(Entry entry) : entry(std::move(entry)) {}

  void apply(MLIRContext *, BuiltinDialect *dialect) const override {
    auto *entries = dialect->getRegisteredInterface<Entries>();
    if (!entries)
      entries = &dialect->addInterface<Entries>();
    if (!llvm::is_contained(entries->all, entry))
      entries->all.push_back(entry);
  }

  Entry entry;
};
} // namespace

void ir3::detail::addExtension(DialectRegistry &registry, StringRef point,
                               AnyFunction function) {
  registry.addExtension(
      TypeID::getFromOpaquePointer(reinterpret_cast<const void *>(function)),
      std::make_unique<AddEntry>(Entry(point, function)));
}

SmallVector<AnyFunction> ir3::detail::getExtensions(MLIRContext *context,
                                                    StringRef point) {
  SmallVector<AnyFunction> functions;
  if (auto *entries = context->getLoadedDialect<BuiltinDialect>()
                          ->getRegisteredInterface<Entries>())
    for (auto [name, function] : entries->all)
      if (name == point)
        functions.push_back(function);
  return functions;
}
