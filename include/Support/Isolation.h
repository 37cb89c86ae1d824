//===- Isolation.h - Work whatever the caller's thread is like --*- C++ -*-===//
//
// A library's caller may have a small stack, round toward zero, flush denormals
// or trap on overflow. Every entry of the library goes through here, so that
// none of that reaches the compiler.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_ISOLATION_H
#define IR3_SUPPORT_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <type_traits>

namespace ir3 {

/// Calls `work` in the default floating-point environment, with stack enough
/// for any input within the limits. That takes another thread only if this one
/// is short of stack. The caller's environment is put back, flags included.
void runIsolated(llvm::function_ref<void()> work);

/// The same, for work that has a result.
template <typename Work>
auto isolate(Work work) {
  std::optional<std::invoke_result_t<Work>> result;
  runIsolated([&] { result.emplace(work()); });
  return std::move(*result);
}

} // namespace ir3

#endif // IR3_SUPPORT_ISOLATION_H
