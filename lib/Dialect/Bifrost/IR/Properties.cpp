//===- Properties.cpp - Properties to and from attributes -----------------===//
//
// This form is what the generic syntax prints and what bytecode stores. It goes
// by names, so that a stored file outlives changes to the C++ structs.
//
//===----------------------------------------------------------------------===//

#include "Internal.h"
#include "Support/MachineDialect.h"

using namespace mlir;

namespace ir3::bifrost {

static auto getAllFields() {
  return llvm::map_range(llvm::seq(std::size(fieldPlaces)),
                         [](size_t index) { return Field(index); });
}

/// The position in `names` of the word that `value` holds.
static std::optional<int64_t> findWord(ArrayRef<StringLiteral> names,
                                       Attribute value) {
  auto word = dyn_cast<StringAttr>(value);
  const auto *found = word ? llvm::find(names, word.getValue()) : names.end();
  if (found == names.end())
    return std::nullopt;
  return found - names.begin();
}

/// Calls `apply` on each entry. It returns nothing for an unknown name, and
/// false for a wrong value.
static LogicalResult
readEntries(Attribute attribute, StringRef owner, EmitError emitError,
            function_ref<std::optional<bool>(StringRef, Attribute)> apply) {
  auto entries = dyn_cast<DictionaryAttr>(attribute);
  if (!entries)
    return emitError() << "expected a dictionary for " << owner;
  for (NamedAttribute entry : entries) {
    StringRef name = entry.getName();
    std::optional<bool> isValid = apply(name, entry.getValue());
    if (!isValid)
      return emitError() << owner << " has no field '" << name << "'";
    if (!*isValid)
      return emitError() << "'" << name << "' cannot be " << entry.getValue();
  }
  return success();
}

template <typename T>
static bool assign(T &field, std::optional<int64_t> number) {
  field = T(number.value_or(0));
  return number.has_value();
}

//===----------------------------------------------------------------------===//
// Instructions

static std::string getPassthroughKey(size_t source) {
  return "passthrough" + std::to_string(source);
}

Attribute toAttribute(MLIRContext *context, const InstDesc &desc) {
  mlir::Builder builder(context);
  NamedAttrList entries;
  for (Field field : getAllFields()) {
    const FieldInfo &info = infoOf(field);
    unsigned value = desc.modifiers.get(field);
    if (value && info.kind == FieldInfo::Choice)
      entries.append(info.name, builder.getStringAttr(info.spellings[value]));
    else if (value)
      entries.append(info.name, builder.getI64IntegerAttr(value));
  }
  for (auto [name, member] : descFlags)
    if (desc.*member)
      entries.append(name, builder.getUnitAttr());
  if (desc.numSecondStaging)
    entries.append("second", builder.getI64IntegerAttr(desc.numSecondStaging));
  if (desc.unit)
    entries.append("on",
                   builder.getStringAttr(unitNames[unsigned(*desc.unit)]));
  for (auto [source, way] : llvm::enumerate(desc.passthroughs))
    if (way != Passthrough::None)
      entries.append(getPassthroughKey(source),
                     builder.getStringAttr(passthroughNames[unsigned(way)]));
  return entries.getDictionary(context);
}

static std::optional<bool> applyEntry(InstDesc &desc, StringRef name,
                                      Attribute value) {
  for (Field field : getAllFields()) {
    const FieldInfo &info = infoOf(field);
    if (name != info.name)
      continue;
    std::optional<int64_t> number =
        info.kind == FieldInfo::Choice
            ? findWord(info.spellings, value)
            : getInteger(value, 0, Modifiers::maxValue(field));
    desc.modifiers.set(field, number.value_or(0));
    return number.has_value();
  }
  for (auto [flag, member] : descFlags)
    if (name == flag)
      return desc.*member = isa<UnitAttr>(value);
  if (name == "second")
    return assign(desc.numSecondStaging, getInteger(value, 0, 4));
  if (name == "on")
    return assign(desc.unit.emplace(), findWord(unitNames, value));
  for (auto [source, way] : llvm::enumerate(desc.passthroughs))
    if (name == getPassthroughKey(source))
      return assign(way, findWord(passthroughNames, value));
  return std::nullopt;
}

LogicalResult fromAttribute(InstDesc &desc, Attribute attribute,
                            EmitError emitError) {
  desc = {};
  return readEntries(attribute, "an instruction", emitError,
                     [&](StringRef name, Attribute value) {
                       return applyEntry(desc, name, value);
                     });
}

llvm::hash_code hashProperty(const InstDesc &desc) {
  return hash_value(desc.modifiers);
}

Attribute toAttribute(MLIRContext *context, const Opcode &opcode) {
  return StringAttr::get(context, infoOf(opcode).mnemonic);
}

LogicalResult fromAttribute(Opcode &opcode, Attribute attribute,
                            EmitError emitError) {
  auto mnemonic = dyn_cast<StringAttr>(attribute);
  std::optional<Opcode> found =
      mnemonic ? findOpcode(mnemonic.getValue()) : std::nullopt;
  if (!found)
    return emitError() << attribute << " is no opcode";
  opcode = *found;
  return success();
}

llvm::hash_code hashProperty(const Opcode &opcode) {
  return llvm::hash_value(opcode);
}

//===----------------------------------------------------------------------===//
// Headers

NamedAttrList getSettings(MLIRContext *context, const Header &header) {
  mlir::Builder builder(context);
  NamedAttrList settings;
  auto addFlag = [&](StringRef name, bool isSet) {
    if (isSet)
      settings.append(name, builder.getUnitAttr());
  };
  addFlag("ftz", header.flush == Flush::Always);
  addFlag("reconverge", header.flow == Flow::Reconverge);
  addFlag("end", header.flow == Flow::End);
  addFlag("td", header.endHelpers);
  addFlag("osrb", header.stagingBarrier);
  if (header.slot)
    settings.append("slot", builder.getI64IntegerAttr(header.slot));
  if (header.waits)
    settings.append("waits", builder.getI64IntegerAttr(header.waits));
  return settings;
}

Attribute toAttribute(MLIRContext *context, const Header &header) {
  return getSettings(context, header).getDictionary(context);
}

static std::optional<bool> applyEntry(Header &header, StringRef name,
                                      Attribute value) {
  if (name == "slot")
    return assign(header.slot, getInteger(value, 0, numSlots - 1));
  if (name == "waits")
    return assign(header.waits, getInteger(value, 0, UINT8_MAX));
  if (name == "ftz")
    header.flush = Flush::Always;
  else if (name == "reconverge" && header.flow != Flow::End)
    header.flow = Flow::Reconverge;
  else if (name == "reconverge")
    return false;
  else if (name == "end")
    header.flow = Flow::End;
  else if (name == "td")
    header.endHelpers = true;
  else if (name == "osrb")
    header.stagingBarrier = true;
  else
    return std::nullopt;
  return isa<UnitAttr>(value);
}

LogicalResult fromAttribute(Header &header, Attribute attribute,
                            EmitError emitError) {
  header = {};
  return readEntries(attribute, "a clause", emitError,
                     [&](StringRef name, Attribute value) {
                       return applyEntry(header, name, value);
                     });
}

llvm::hash_code hashProperty(const Header &header) {
  return llvm::hash_combine(header.flow, header.waits);
}

//===----------------------------------------------------------------------===//
// The record

Attribute toAttribute(MLIRContext *context, const ProgramInfo &info) {
  return convertJSONToAttribute(context, toJSON(info));
}

LogicalResult fromAttribute(ProgramInfo &info, Attribute attribute,
                            EmitError emitError) {
  return readRecord(info, attribute, emitError);
}

llvm::hash_code hashProperty(const ProgramInfo &info) {
  return llvm::hash_value(info.stage);
}

} // namespace ir3::bifrost
