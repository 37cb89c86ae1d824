//===- MLIRSource.cpp - Tell MLIR from other shaders ----------------------===//

#include "Support/MLIRSource.h"

#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

static bool isBytecode(StringRef bytes) { return bytes.starts_with("ML\xefR"); }

static std::string dropComments(StringRef bytes) {
  std::string text = ir3::normalizeText(bytes), code;
  for (StringRef line : split(text, '\n'))
    code += line.split("//").first.str() + "\n";
  return code;
}

bool ir3::hasMLIRExtension(StringRef path) {
  return path.ends_with(".mlir") || path.ends_with(".mlirbc");
}

bool ir3::isMLIR(StringRef bytes) {
  if (isBytecode(bytes))
    return true;
  std::string code = dropComments(bytes);
  StringRef rest = StringRef(code).ltrim();
  bool isAlias = rest.consume_front("#") || rest.consume_front("!");
  rest.consume_front("\"");
  StringRef word =
      rest.take_while([](char c) { return isAlnum(c) || c == '_'; });
  rest = rest.substr(word.size());
  if (word.empty() || !isAlpha(word.front()))
    return false;
  return isAlias ? rest.ltrim().starts_with("=")
                 : word == "module" || rest.starts_with(".");
}

bool ir3::isUpstreamMLIR(StringRef mlir) {
  // Bytecode keeps a dialect's name apart from its ops', with a zero after it.
  if (isBytecode(mlir)) {
    auto has = [&](StringRef name) { return mlir.contains(name.str() + '\0'); };
    return !has("nir") && !has("ir3") && !has("bifrost") &&
           (has("spirv") || has("gpu") || has("linalg"));
  }
  std::string code = dropComments(mlir);
  auto has = [&](StringRef text) { return StringRef(code).contains(text); };
  return !has("nir.shader") && !has("ir3.shader") &&
         (has("spirv.module") || has("gpu.module") || has("gpu.launch") ||
          has("linalg."));
}

std::string ir3::normalizeMLIR(StringRef mlir, unsigned firstLine) {
  return isBytecode(mlir)
             ? mlir.str()
             : std::string(firstLine - 1, '\n') + normalizeText(mlir);
}
