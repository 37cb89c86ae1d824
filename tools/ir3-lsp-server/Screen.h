//===- Screen.h - Keep deep nesting from the server -----------------------===//
//
// MLIR's server reads standard input itself, and parses each message and each
// document by recursion. So a thread reads the messages first.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_LSP_SERVER_SCREEN_H
#define IR3_TOOLS_IR3_LSP_SERVER_SCREEN_H

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/LSP/Transport.h"

namespace ir3::lsp {

/// Puts the thread before standard input. It drops a message that nests too
/// deeply, and replaces such a document by one whose only error says so. That
/// takes a dialect, which is added to `registry`.
llvm::Error screenInput(llvm::lsp::JSONStreamStyle style,
                        mlir::DialectRegistry &registry);

} // namespace ir3::lsp

#endif // IR3_TOOLS_IR3_LSP_SERVER_SCREEN_H
