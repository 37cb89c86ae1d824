//===- JSONAttribute.cpp - JSON as builtin attributes ---------------------===//

#include "Support/JSONAttribute.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
namespace json = llvm::json;

Attribute ir3::convertJSONToAttribute(MLIRContext *context,
                                      const json::Value &value) {
  Builder builder(context);
  if (const json::Object *object = value.getAsObject()) {
    NamedAttrList entries;
    for (const auto &[key, member] : *object)
      entries.append(StringRef(key), convertJSONToAttribute(context, member));
    return entries.getDictionary(context);
  }
  if (const json::Array *array = value.getAsArray())
    return builder.getArrayAttr(
        llvm::map_to_vector(*array, [&](const json::Value &element) {
          return convertJSONToAttribute(context, element);
        }));
  if (std::optional<StringRef> text = value.getAsString())
    return builder.getStringAttr(*text);
  if (std::optional<bool> flag = value.getAsBoolean())
    return builder.getBoolAttr(*flag);
  if (std::optional<int64_t> number = value.getAsInteger())
    return builder.getI64IntegerAttr(*number);
  return builder.getUnitAttr();
}

json::Value ir3::convertAttributeToJSON(Attribute attribute) {
  if (auto entries = dyn_cast<DictionaryAttr>(attribute)) {
    json::Object object;
    for (NamedAttribute entry : entries)
      object[json::fixUTF8(entry.getName())] =
          convertAttributeToJSON(entry.getValue());
    return object;
  }
  if (auto array = dyn_cast<ArrayAttr>(attribute))
    return json::Array(llvm::map_range(array, convertAttributeToJSON));
  if (auto text = dyn_cast<StringAttr>(attribute))
    return json::fixUTF8(text.getValue());
  if (auto flag = dyn_cast<BoolAttr>(attribute))
    return flag.getValue();
  if (auto number = dyn_cast<IntegerAttr>(attribute))
    return number.getValue().trySExtValue();
  return nullptr;
}
