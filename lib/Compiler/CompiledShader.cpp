//===- CompiledShader.cpp - What any back end emits -----------------------===//
//
// A stored shader is a line with a checksum, and then its JSON.
//
//===----------------------------------------------------------------------===//

#include "Compiler/CompiledShader.h"

#include "Compiler/Backend.h"
#include "Support/Files.h"
#include "Support/Hash.h"
#include "Support/Isolation.h"
#include "Support/Nesting.h"

#include "Shader/Kernel.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ir3;

static constexpr StringLiteral magic = "ir3-program ";

CompiledShader::~CompiledShader() = default;

json::Value CompiledShader::toStoredJSON() const { return toJSON(); }

Expected<std::string> CompiledShader::getLLVMIR() const {
  return createStringError("code for " + getGPU() +
                           " does not go through LLVM");
}

json::Value CompiledShader::addKernelTo(json::Value json) const {
  if (kernel)
    (*json.getAsObject())["kernel"] = ir3::toJSON(*kernel);
  return json;
}

void CompiledShader::setKernel(const KernelInfo &info) const {
  kernel = std::make_shared<KernelInfo>(info);
}

std::string ir3::storeShader(const CompiledShader &shader) {
  std::string json;
  raw_string_ostream(json) << shader.addKernelTo(shader.toStoredJSON());
  return magic.str() + getShaderHash(json) + "\n" + json;
}

static Expected<CompiledPtr> loadJSON(StringRef text) {
  Expected<json::Value> json = parseJSON(text);
  if (!json)
    return createStringError("not a stored program: " +
                             toString(json.takeError()));
  const json::Object *object = json->getAsObject();
  std::optional<StringRef> gpu =
      object ? object->getString("gpu") : std::nullopt;
  if (!gpu)
    return createStringError("not a stored program: it names no GPU");
  Expected<const Backend &> backend = findBackend(*gpu);
  if (!backend)
    return backend.takeError();
  Expected<CompiledPtr> shader = backend->load(*json);
  if (const json::Value *arguments = object->get("kernel");
      arguments && shader) {
    KernelInfo kernel;
    json::Path::Root root("kernel");
    if (!fromJSON(*arguments, kernel, root))
      return root.getError();
    (*shader)->setKernel(kernel);
  }
  return shader;
}

Expected<CompiledPtr> ir3::loadShader(StringRef bytes) {
  return isolate([&]() -> Expected<CompiledPtr> {
    if (!bytes.consume_front(magic))
      return loadJSON(normalizeText(bytes));
    auto [checksum, json] = bytes.split('\n');
    if (checksum != getShaderHash(json))
      return createStringError("the stored program is damaged");
    return loadJSON(json);
  });
}
