//===- Choice.h - One word out of a list ------------------------*- C++ -*-===//

#ifndef IR3_SUPPORT_CHOICE_H
#define IR3_SUPPORT_CHOICE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

namespace ir3 {

/// The position of `text` among `names`, or an error that lists them.
template <typename Enum>
llvm::Expected<Enum> parseChoice(llvm::StringRef what, llvm::StringRef text,
                                 llvm::ArrayRef<llvm::StringLiteral> names) {
  const llvm::StringLiteral *found = llvm::find(names, text);
  if (found == names.end())
    return llvm::createStringError("unknown " + what + " '" + text +
                                   "'; expected one of " +
                                   llvm::join(names, ", "));
  return Enum(found - names.begin());
}

} // namespace ir3

#endif // IR3_SUPPORT_CHOICE_H
