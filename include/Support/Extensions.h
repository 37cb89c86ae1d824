//===- Extensions.h - Where a plugin adds patterns --------------*- C++ -*-===//
//
// A plugin puts a function in the DialectRegistry that it is given. From there
// it reaches only the contexts of the compiler that loaded the plugin.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_EXTENSIONS_H
#define IR3_SUPPORT_EXTENSIONS_H

#include "mlir/IR/DialectRegistry.h"

namespace ir3 {

namespace detail {
using AnyFunction = void (*)();

void addExtension(mlir::DialectRegistry &registry, llvm::StringRef point,
                  AnyFunction function);
llvm::SmallVector<AnyFunction> getExtensions(mlir::MLIRContext *context,
                                             llvm::StringRef point);
} // namespace detail

/// A set of patterns that is open to plugins. A back end may have its own.
template <typename... Arguments>
struct ExtensionPoint {
  using Function = void (*)(Arguments...);

  /// A function that is added twice counts once.
  void add(mlir::DialectRegistry &registry, Function function) const {
    detail::addExtension(registry, name,
                         reinterpret_cast<detail::AnyFunction>(function));
  }

  /// Calls the functions that `context` has, in the order they were added.
  void populate(mlir::MLIRContext *context, Arguments... arguments) const {
    for (detail::AnyFunction function : detail::getExtensions(context, name))
      reinterpret_cast<Function>(function)(arguments...);
  }

  llvm::StringLiteral name;
};

} // namespace ir3

#endif // IR3_SUPPORT_EXTENSIONS_H
