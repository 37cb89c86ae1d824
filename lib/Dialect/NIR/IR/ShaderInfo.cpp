//===- ShaderInfo.cpp - The nir.shader attribute --------------------------===//
//
// Each record lists its fields once, and the parser and printer both follow
// that list.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/ShaderInfo.h"

#include "Dialect/NIR/IR/Dialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace nir;

#define GET_ATTRDEF_CLASSES
#include "Dialect/NIR/IR/ShaderInfo.cpp.inc"

static constexpr StringLiteral attributeName = "nir.shader";

void NirDialect::registerShaderInfo() { addAttributes<ShaderInfoAttr>(); }

llvm::hash_code nir::hash_value(const ShaderInfo &info) {
  llvm::hash_code hash = llvm::hash_combine(
      info.stage, info.entry, info.pushConstantSize, info.privateSize,
      info.workgroupMemorySize, ArrayRef(info.workgroupSize),
      ArrayRef(info.constantData));
  for (const Binding &binding : info.bindings)
    hash = llvm::hash_combine(hash, binding.set, binding.binding, binding.size);
  return hash;
}

const Binding *ShaderInfo::findBinding(uint32_t set, uint32_t binding) const {
  auto found = llvm::find_if(bindings, [&](const Binding &candidate) {
    return candidate.set == set && candidate.binding == binding;
  });
  return found == bindings.end() ? nullptr : &*found;
}

ir3::TessDomain ShaderInfo::getTessDomain() const {
  using ir3::TessDomain;
  if (stage != Stage::TessControl && stage != Stage::TessEval)
    return TessDomain::None;
  return inputPrimitive == Primitive::Triangles  ? TessDomain::Triangles
         : inputPrimitive == Primitive::Quads    ? TessDomain::Quads
         : inputPrimitive == Primitive::Isolines ? TessDomain::Isolines
                                                 : TessDomain::None;
}

std::optional<std::array<uint32_t, 2>> ShaderInfo::getLaunchTile() const {
  auto [width, height, depth] = workgroupSize;
  if (derivativeGroup != DerivativeGroup::Quads || !width || width % 2 ||
      height % 2)
    return std::nullopt;
  return std::array{width % 4 ? 2U : 4U, height % 4 ? 2U : 4U};
}

static ShaderInfoAttr findAttribute(Operation *op) {
  auto module = dyn_cast<ModuleOp>(op);
  if (!module)
    module = op->getParentOfType<ModuleOp>();
  if (!module)
    return {};
  return dyn_cast_if_present<ShaderInfoAttr>(
      module->getDiscardableAttr(attributeName));
}

const ShaderInfo &nir::getShaderInfo(Operation *op) {
  if (ShaderInfoAttr attribute = findAttribute(op))
    return attribute.getInfo();
  static const ShaderInfo defaults;
  return defaults;
}

bool nir::hasShaderInfo(Operation *op) { return findAttribute(op) != nullptr; }

void nir::setShaderInfo(ModuleOp module, const ShaderInfo &info) {
  module->setDiscardableAttr(attributeName,
                             ShaderInfoAttr::get(module.getContext(), info));
}

func::FuncOp nir::getEntryPoint(ModuleOp module) {
  const std::string &name = getShaderInfo(module).entry;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.getSymName() == name)
      return function;
  return {};
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

static constexpr StringLiteral stageKeywords[] = {
    "vertex", "tess_control", "tess_eval", "geometry", "fragment", "compute"};

StringRef nir::stringifyStage(Stage stage) {
  return stageKeywords[unsigned(stage)];
}

static void forEachField(const Binding &, auto field) {
  field("set", &Binding::set);
  field("binding", &Binding::binding);
  field("kind", &Binding::kind);
  field("count", &Binding::count);
  field("size", &Binding::size);
  field("input_attachment_index", &Binding::inputAttachmentIndex);
  field("name", &Binding::name);
  field("partially_bound", &Binding::partiallyBound);
}

static void forEachField(const CapturedOutput &, auto field) {
  field("builtin", &CapturedOutput::builtin);
  field("location", &CapturedOutput::location);
  field("component", &CapturedOutput::component);
  field("num_components", &CapturedOutput::numComponents);
  field("stream", &CapturedOutput::stream);
  field("buffer", &CapturedOutput::buffer);
  field("offset", &CapturedOutput::offset);
  field("stride", &CapturedOutput::stride);
}

static void forEachField(const ShaderInfo &, auto field) {
  field("stage", &ShaderInfo::stage);
  field("entry", &ShaderInfo::entry);
  field("float_controls", &ShaderInfo::floatControls);
  field("bindings", &ShaderInfo::bindings);
  field("push_constant_size", &ShaderInfo::pushConstantSize);
  field("constant_data", &ShaderInfo::constantData);
  field("private_size", &ShaderInfo::privateSize);
  field("workgroup_memory_size", &ShaderInfo::workgroupMemorySize);
  field("subgroup_size", &ShaderInfo::subgroupSize);
  field("fixed_subgroup_size", &ShaderInfo::fixedSubgroupSize);
  field("workgroup_size", &ShaderInfo::workgroupSize);
  field("zero_workgroup_memory", &ShaderInfo::zeroWorkgroupMemory);
  field("derivative_group", &ShaderInfo::derivativeGroup);
  field("clip_distances", &ShaderInfo::clipDistances);
  field("cull_distances", &ShaderInfo::cullDistances);
  field("captured_outputs", &ShaderInfo::capturedOutputs);
  field("input_primitive", &ShaderInfo::inputPrimitive);
  field("output_primitive", &ShaderInfo::outputPrimitive);
  field("output_vertices", &ShaderInfo::outputVertices);
  field("invocations", &ShaderInfo::invocations);
  field("spacing", &ShaderInfo::spacing);
  field("winding", &ShaderInfo::winding);
  field("point_mode", &ShaderInfo::pointMode);
  field("early_fragment_tests", &ShaderInfo::earlyFragmentTests);
  field("post_depth_coverage", &ShaderInfo::postDepthCoverage);
  field("pixel_center_integer", &ShaderInfo::pixelCenterInteger);
  field("sample_shading", &ShaderInfo::sampleShading);
  field("depth_layout", &ShaderInfo::depthLayout);
}

template <typename T>
concept Record = llvm::is_one_of<T, Binding, CapturedOutput, ShaderInfo>::value;

template <typename T>
static void printValue(AsmPrinter &printer, const T &value) {
  if constexpr (Record<T>) {
    static const T defaults;
    llvm::ListSeparator comma;
    printer << '<';
    forEachField(value, [&](StringRef name, auto member) {
      if (value.*member == defaults.*member)
        return;
      printer.getStream() << comma << name << " = ";
      printValue(printer, value.*member);
    });
    printer << '>';
  } else if constexpr (std::is_same_v<T, bool>) {
    printer << (value ? "true" : "false");
  } else if constexpr (std::is_integral_v<T>) {
    printer << value;
  } else if constexpr (std::is_enum_v<T>) {
    printer.getStream() << stringifyEnum(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    printer.printString(value);
  } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
    printer.printString(llvm::toHex(value));
  } else {
    printer << '[';
    llvm::interleaveComma(value, printer, [&](const auto &element) {
      printValue(printer, element);
    });
    printer << ']';
  }
}

template <typename T>
static ParseResult parseValue(AsmParser &parser, T &value) {
  SMLoc location = parser.getCurrentLocation();
  auto expect = [&](bool holds, StringRef what) -> ParseResult {
    if (!holds)
      return parser.emitError(location, "expected ") << what;
    return success();
  };

  if constexpr (Record<T>) {
    auto parseField = [&]() -> ParseResult {
      SMLoc keyLocation = parser.getCurrentLocation();
      StringRef key;
      if (parser.parseKeyword(&key) || parser.parseEqual())
        return failure();
      std::optional<ParseResult> result;
      forEachField(value, [&](StringRef name, auto member) {
        if (name == key)
          result = parseValue(parser, value.*member);
      });
      if (!result)
        return parser.emitError(keyLocation, "unknown field '") << key << "'";
      return *result;
    };
    return parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                          parseField);
  } else if constexpr (std::is_same_v<T, bool>) {
    value = succeeded(parser.parseOptionalKeyword("true"));
    return value ? ParseResult(success()) : parser.parseKeyword("false");
  } else if constexpr (std::is_integral_v<T>) {
    return parser.parseInteger(value);
  } else if constexpr (std::is_same_v<T, Stage>) {
    std::string keyword;
    if (parser.parseKeywordOrString(&keyword))
      return failure();
    const StringLiteral *found = llvm::find(stageKeywords, keyword);
    value = Stage(found - stageKeywords);
    return expect(found != std::end(stageKeywords), "a shader stage");
  } else if constexpr (std::is_enum_v<T>) {
    FailureOr<T> parsed = FieldParser<T>::parse(parser);
    value = parsed.value_or(value);
    return success(succeeded(parsed));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return parser.parseString(&value);
  } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
    std::string text, bytes;
    if (parser.parseString(&text) ||
        expect(llvm::tryGetFromHex(text, bytes), "hexadecimal bytes"))
      return failure();
    value.assign(bytes.begin(), bytes.end());
    return success();
  } else {
    std::vector<typename T::value_type> elements;
    if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
          return parseValue(parser, elements.emplace_back());
        }))
      return failure();
    if constexpr (requires { value.resize(0); })
      value.resize(elements.size());
    if (expect(elements.size() == value.size(), "three sizes"))
      return failure();
    llvm::move(elements, value.begin());
    return success();
  }
}

void ShaderInfoAttr::print(AsmPrinter &printer) const {
  printValue(printer, getInfo());
}

Attribute ShaderInfoAttr::parse(AsmParser &parser, Type) {
  ShaderInfo info;
  if (parseValue(parser, info))
    return {};
  return get(parser.getContext(), std::move(info));
}
