//===- Properties.cpp - Properties to and from attributes -----------------===//
//
// This form is what the generic syntax prints and what bytecode stores. It goes
// by names, so that a stored file outlives changes to the C++ structs.
//
//===----------------------------------------------------------------------===//

#include "Settings.h"

#include "Support/MachineDialect.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace ir3;

static constexpr std::pair<StringLiteral, bool InstDesc::*> flags[] = {
    {"indexed_dst", &InstDesc::relativeDst},
    {"reorderable", &InstDesc::reorderable},
    {"speculatable", &InstDesc::speculatable},
    {"terminates", &InstDesc::terminates}};

NamedAttrList ir3::getSettings(MLIRContext *context, const InstDesc &desc,
                               adreno::FieldMask always) {
  Builder builder(context);
  NamedAttrList settings;
  for (const adreno::FieldInfo &field : adreno::allFields()) {
    int32_t value = desc.fields.get(field.field);
    if (value == field.initial && !(always & maskOf(field.field)))
      continue;
    if (field.isFlag)
      settings.append(field.name, builder.getUnitAttr());
    else if (field.valueNames.empty())
      settings.append(field.name, builder.getI64IntegerAttr(value));
    else
      settings.append(field.name,
                      builder.getStringAttr(field.valueNames[value]));
  }
  if (desc.offset)
    settings.append("offset", builder.getI64IntegerAttr(desc.offset));
  for (auto [name, member] : flags)
    if (desc.*member)
      settings.append(name, builder.getUnitAttr());
  return settings;
}

static std::optional<int64_t> getFieldValue(const adreno::FieldInfo &field,
                                            Attribute value) {
  if (field.isFlag)
    return isa<UnitAttr>(value) ? std::optional(1) : std::nullopt;
  if (field.valueNames.empty())
    return getInteger(value, field.min, field.max);
  if (auto name = dyn_cast<StringAttr>(value))
    for (auto [index, candidate] : llvm::enumerate(field.valueNames))
      if (name.getValue() == candidate)
        return index;
  return std::nullopt;
}

LogicalResult ir3::applySetting(InstDesc &desc, StringRef name, Attribute value,
                                EmitError emitError) {
  auto refuse = [&] {
    return emitError() << "'" << name << "' cannot be " << value;
  };
  if (const adreno::FieldInfo *field = adreno::lookupField(name)) {
    std::optional<int64_t> number = getFieldValue(*field, value);
    if (!number)
      return refuse();
    desc.fields.set(field->field, *number);
    return success();
  }
  if (name == "offset") {
    std::optional<int64_t> number = getInteger(value, INT16_MIN, INT16_MAX);
    if (!number)
      return refuse();
    desc.offset = *number;
    return success();
  }
  for (auto [flag, member] : flags) {
    if (name != flag)
      continue;
    if (!isa<UnitAttr>(value))
      return refuse();
    desc.*member = true;
    return success();
  }
  return emitError() << "an instruction has no field '" << name << "'";
}

/// `shape` holds the number of tied values, then each source's size and
/// modifier bits.
Attribute ir3::toAttribute(MLIRContext *context, const InstDesc &desc) {
  SmallVector<int32_t> shape = {desc.numTied};
  for (const SourceShape &source : desc.sources)
    shape.append({source.size, int32_t(toBits(source.modifiers))});
  NamedAttrList entries = getSettings(context, desc);
  entries.append("shape", DenseI32ArrayAttr::get(context, shape));
  return entries.getDictionary(context);
}

LogicalResult ir3::fromAttribute(InstDesc &desc, Attribute attribute,
                                 EmitError emitError) {
  auto entries = dyn_cast<DictionaryAttr>(attribute);
  auto shape = entries ? entries.getAs<DenseI32ArrayAttr>("shape") : nullptr;
  if (!shape || shape.size() != 1 + 2 * adreno::maxSrcs ||
      !llvm::all_of(shape.asArrayRef(), llvm::isUInt<8>))
    return emitError() << "expected a dictionary with an instruction's 'shape'";
  desc = {};
  desc.numTied = shape[0];
  for (auto [slot, source] : llvm::enumerate(desc.sources))
    source = {uint8_t(shape[1 + 2 * slot]), toModifiers(shape[2 + 2 * slot])};
  for (NamedAttribute entry : entries)
    if (entry.getName() != "shape" &&
        failed(
            applySetting(desc, entry.getName(), entry.getValue(), emitError)))
      return failure();
  return success();
}

llvm::hash_code ir3::hashProperty(const InstDesc &desc) {
  return llvm::hash_combine(
      desc.fields.type, desc.fields.srcType, desc.fields.condition, desc.offset,
      toBits(desc.sources[0].modifiers), toBits(desc.sources[1].modifiers));
}

Attribute ir3::toAttribute(MLIRContext *context,
                           const adreno::ProgramInfo &info) {
  return convertJSONToAttribute(context, toJSON(info));
}

LogicalResult ir3::fromAttribute(adreno::ProgramInfo &info, Attribute attribute,
                                 EmitError emitError) {
  return readRecord(info, attribute, emitError);
}

llvm::hash_code ir3::hashProperty(const adreno::ProgramInfo &info) {
  return llvm::hash_combine(info.stage, info.binning);
}
