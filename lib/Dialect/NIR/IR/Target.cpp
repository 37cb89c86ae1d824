//===- Target.cpp - The target, as kept in the IR -------------------------===//

#include "Dialect/NIR/IR/Target.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace ir3;

static constexpr StringLiteral partiallyBound = "partially_bound";

/// Each binding is written as [set, binding, "kind", count], and then
/// "partially_bound" if it is so.
static ArrayAttr writeBindings(Builder &builder,
                               ArrayRef<LayoutBinding> bindings) {
  SmallVector<Attribute> rows;
  for (const LayoutBinding &binding : bindings) {
    SmallVector<Attribute, 5> row = {
        builder.getI64IntegerAttr(binding.set),
        builder.getI64IntegerAttr(binding.binding),
        builder.getStringAttr(getName(binding.kind)),
        builder.getI64IntegerAttr(binding.count)};
    if (binding.partiallyBound)
      row.push_back(builder.getStringAttr(partiallyBound));
    rows.push_back(builder.getArrayAttr(row));
  }
  return builder.getArrayAttr(rows);
}

void ir3::setTarget(Operation *module, const TargetOptions &options) {
  Builder builder(module->getContext());
  NamedAttrList entries;
  entries.append("gpu", builder.getStringAttr(options.gpu));
  if (!options.features.empty())
    entries.append("features", builder.getStringAttr(options.features));
  if (options.tessDomain != TessDomain::None)
    entries.append("tess_domain",
                   builder.getStringAttr(getName(options.tessDomain)));
  if (const std::optional<PipelineLayout> &layout = options.layout) {
    entries.append("bindings", writeBindings(builder, layout->bindings));
    entries.append("push_constant_bytes",
                   builder.getI64IntegerAttr(layout->pushConstantBytes));
  }
#define IR3_FLAG(member, initial, name, summary)                               \
  if (options.member != initial)                                               \
    entries.append(name, builder.getBoolAttr(options.member));
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  if (options.member != initial)                                               \
    entries.append(name, builder.getI64IntegerAttr(options.member));
#include "Shader/Options.def"
  for (const auto &[name, setting] : options.settings)
    entries.append(name, setting.isFlag
                             ? builder.getBoolAttr(setting.value)
                             : builder.getI64IntegerAttr(setting.value));
  module->setAttr(targetAttrName, entries.getDictionary(module->getContext()));
}

static bool readFlag(Attribute attribute, bool &flag) {
  auto value = dyn_cast<BoolAttr>(attribute);
  flag = !value || value.getValue();
  return value || isa<UnitAttr>(attribute);
}

template <typename Integer>
static bool readNumber(Attribute attribute, Integer &number, int64_t lowest = 0,
                       int64_t highest = INT32_MAX) {
  auto integer = dyn_cast<IntegerAttr>(attribute);
  std::optional<int64_t> value =
      integer ? integer.getValue().trySExtValue() : std::nullopt;
  if (!value || *value < lowest || *value > highest)
    return false;
  number = *value;
  return true;
}

static bool readString(Attribute attribute, std::string &string) {
  auto value = dyn_cast<StringAttr>(attribute);
  if (value)
    string = value.str();
  return bool(value);
}

template <typename Enum>
static bool readName(Attribute attribute,
                     llvm::Expected<Enum> (*parse)(StringRef), Enum &value) {
  auto name = dyn_cast<StringAttr>(attribute);
  return name && !llvm::errorToBool(parse(name).moveInto(value));
}

static bool readBindings(Attribute attribute,
                         std::vector<LayoutBinding> &bindings) {
  auto rows = dyn_cast<ArrayAttr>(attribute);
  return rows && llvm::all_of(rows, [&](Attribute element) {
           auto row = dyn_cast<ArrayAttr>(element);
           LayoutBinding &binding = bindings.emplace_back();
           binding.partiallyBound =
               row && row.size() == 5 &&
               row[4] == StringAttr::get(row.getContext(), partiallyBound);
           return row && (row.size() == 4 || binding.partiallyBound) &&
                  readNumber(row[0], binding.set) &&
                  readNumber(row[1], binding.binding, 0, UINT32_MAX) &&
                  readName(row[2], parseDescriptorKind, binding.kind) &&
                  readNumber(row[3], binding.count);
         });
}

static bool readEntry(StringRef key, Attribute value, TargetOptions &options) {
  auto getLayout = [&]() -> PipelineLayout & {
    return options.layout ? *options.layout : options.layout.emplace();
  };
  if (key == "gpu")
    return readString(value, options.gpu);
  if (key == "features")
    return readString(value, options.features);
  if (key == "tess_domain")
    return readName(value, parseTessDomain, options.tessDomain);
  if (key == "bindings")
    return readBindings(value, getLayout().bindings);
  if (key == "push_constant_bytes")
    return readNumber(value, getLayout().pushConstantBytes);
#define IR3_FLAG(member, initial, name, summary)                               \
  if (key == name)                                                             \
    return readFlag(value, options.member);
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  if (key == name)                                                             \
    return readNumber(value, options.member, lowest, highest);
#include "Shader/Options.def"
  Setting &setting = options.settings[key.str()];
  bool flag = false;
  setting.isFlag = readFlag(value, flag);
  setting.value = flag;
  return setting.isFlag ||
         readNumber(value, setting.value, INT64_MIN, INT64_MAX);
}

/// The nearest op that has a target, or else the outermost.
static Operation *findHolder(Operation *op) {
  while (op->getParentOp() && !op->getDiscardableAttr(targetAttrName))
    op = op->getParentOp();
  return op;
}

static LogicalResult refuseEntry(Operation *holder, StringRef key) {
  return emitError(holder->getLoc())
         << "'" << targetAttrName << "' cannot have " << key << " = "
         << holder->getAttrOfType<DictionaryAttr>(targetAttrName).get(key);
}

LogicalResult ir3::readTarget(Operation *op, TargetOptions &options) {
  op = findHolder(op);
  Attribute attribute = op->getDiscardableAttr(targetAttrName);
  if (!attribute)
    return success();
  auto entries = dyn_cast<DictionaryAttr>(attribute);
  if (!entries)
    return emitError(op->getLoc())
           << "'" << targetAttrName << "' must be a dictionary";
  for (NamedAttribute entry : entries)
    if (!readEntry(entry.getName(), entry.getValue(), options))
      return refuseEntry(op, entry.getName());
  return success();
}

LogicalResult ir3::checkSettings(Operation *op, const TargetOptions &target,
                                 ArrayRef<OptionInfo> options) {
  std::optional<StringRef> invalid = findInvalidSetting(target, options);
  return invalid ? refuseEntry(findHolder(op), *invalid) : success();
}
