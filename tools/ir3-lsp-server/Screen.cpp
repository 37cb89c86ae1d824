//===- Screen.cpp - Keep deep nesting from the server ---------------------===//

#include "Screen.h"

#include "Support/Nesting.h"
#include "Support/Tool.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/Support/FormatVariadic.h"

#include <thread>
#include <unistd.h>

using namespace llvm;
using llvm::lsp::JSONStreamStyle;

namespace {
/// Its one attribute is an error wherever it stands.
struct TooDeepDialect : mlir::Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TooDeepDialect)

  explicit TooDeepDialect(mlir::MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                mlir::TypeID::get<TooDeepDialect>()) {}
  static constexpr StringLiteral getDialectNamespace() { return "too_deep"; }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                 mlir::Type) const override {
    parser.emitError(parser.getNameLoc(), ir3::ExcessNesting::getMessage());
    return {};
  }
};
} // namespace

/// Every document in the protocol is under the key "text".
static void screenDocuments(json::Value &value) {
  if (json::Array *array = value.getAsArray())
    for_each(*array, screenDocuments);
  json::Object *object = value.getAsObject();
  if (!object)
    return;
  if (std::optional<StringRef> text = object->getString("text"))
    if (std::optional<ir3::ExcessNesting> excess =
            ir3::findExcessNesting(*text))
      (*object)["text"] = std::string(std::max(excess->line, 1u) - 1, '\n') +
                          "#error = #too_deep.here";
  for_each(make_second_range(*object), screenDocuments);
}

static void passMessages(std::FILE *from, int to, JSONStreamStyle style) {
  llvm::lsp::JSONTransportInputOverFile input(from, style);
  raw_fd_ostream os(to, /*shouldClose=*/true, /*unbuffered=*/true);
  std::string text;
  while (!input.isEndOfInput() && !input.hasError()) {
    if (failed(input.readMessage(text)))
      continue;
    Expected<json::Value> message = ir3::parseJSON(text);
    if (!message) {
      ir3::reportWarning("ir3-lsp-server", "ignoring a message: " +
                                               toString(message.takeError()));
      continue;
    }
    screenDocuments(*message);
    text = formatv("{0}", *message);
    if (style == JSONStreamStyle::Delimited)
      os << text << "\n// -----\n";
    else
      os << "Content-Length: " << text.size() << "\r\n\r\n" << text;
  }
}

Error ir3::lsp::screenInput(JSONStreamStyle style,
                            mlir::DialectRegistry &registry) {
  registry.insert<TooDeepDialect>();
  int ends[2];
  std::FILE *original = fdopen(dup(STDIN_FILENO), "rb");
  if (!original || pipe(ends) || dup2(ends[0], STDIN_FILENO) < 0)
    return errorCodeToError(errnoAsErrorCode());
  std::thread(passMessages, original, ends[1], style).detach();
  return Error::success();
}
