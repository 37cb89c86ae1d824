//===- Isolation.cpp - Work whatever the caller's thread is like ----------===//

#include "Support/Isolation.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/Support/ProgramStack.h"

#include <cfenv>
#include <pthread.h>

/// The limits on nesting are chosen to fit the usual stack of 8 MiB, so that
/// most callers pay for no thread.
static constexpr unsigned enoughStack = 7 << 20;
static constexpr unsigned newStack = 16 << 20;

static llvm::AddressRange getThreadStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes))
    return {};
  void *lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {uintptr_t(lowest), uintptr_t(lowest) + size};
}

void ir3::runIsolated(llvm::function_ref<void()> work) {
  std::fenv_t callers;
  std::fegetenv(&callers);
  // A new thread inherits this.
  std::fesetenv(FE_DFL_ENV);

  // A coroutine runs outside its thread's stack.
  static thread_local const llvm::AddressRange stack = getThreadStack();
  uintptr_t here = llvm::getStackPointer();
  if (stack.contains(here) && here - stack.start() >= enoughStack)
    work();
  else
    llvm::runOnNewStack(newStack, work);
  std::fesetenv(&callers);
}
