//===- Attribute.cpp - The target, as kept in the IR ----------------------===//

#include "Dialect/IR3/Target/Attribute.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace ir3;
using adreno::DescriptorKind;

/// In the order of adreno::TessDomain.
static constexpr StringLiteral domainNames[] = {"none", "triangles", "quads",
                                                "isolines"};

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
        builder.getStringAttr(adreno::getName(binding.kind)),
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
  if (options.tessDomain != adreno::TessDomain::None)
    entries.append(
        "tess_domain",
        builder.getStringAttr(domainNames[unsigned(options.tessDomain)]));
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
#include "Dialect/IR3/Target/Options.def"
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

static bool readDomain(Attribute attribute, adreno::TessDomain &domain) {
  auto name = dyn_cast<StringAttr>(attribute);
  const StringLiteral *found =
      llvm::find(domainNames, name ? name.getValue() : "");
  domain = adreno::TessDomain(found - domainNames);
  return found != std::end(domainNames);
}

static bool readKind(Attribute attribute, DescriptorKind &kind) {
  auto name = dyn_cast<StringAttr>(attribute);
  for (unsigned i = 0; i <= unsigned(DescriptorKind::InputAttachment); ++i) {
    kind = DescriptorKind(i);
    if (name && name.getValue() == adreno::getName(kind))
      return true;
  }
  return false;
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
                  readKind(row[2], binding.kind) &&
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
    return readDomain(value, options.tessDomain);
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
#include "Dialect/IR3/Target/Options.def"
  return false;
}

FailureOr<Target> ir3::getTarget(Operation *op) {
  Attribute attribute = op->getDiscardableAttr(targetAttrName);
  while (!attribute && op->getParentOp()) {
    op = op->getParentOp();
    attribute = op->getDiscardableAttr(targetAttrName);
  }

  Target target;
  if (attribute) {
    auto entries = dyn_cast<DictionaryAttr>(attribute);
    if (!entries)
      return emitError(op->getLoc())
             << "'" << targetAttrName << "' must be a dictionary";
    for (NamedAttribute entry : entries)
      if (!readEntry(entry.getName(), entry.getValue(), target.options))
        return emitError(op->getLoc())
               << "'" << targetAttrName << "' cannot have "
               << entry.getName().getValue() << " = " << entry.getValue();
  }

  ArrayRef<std::string> features;
  if (!target.options.features.empty())
    features = target.options.features;
  llvm::Expected<adreno::GPU> gpu =
      adreno::lookupGPU(target.options.gpu, features);
  if (!gpu)
    return emitError(op->getLoc()) << llvm::toString(gpu.takeError());
  target.gpu = *gpu;
  applyDriverLimits(target.options, target.gpu);
  if (target.options.computerator)
    target.options.pushUboWithPreamble = target.options.sharedPushConsts =
        false;
  return target;
}
