//===- Case.cpp - Read the JSON of a case ---------------------------------===//

#include "Execution/Kernel/Case.h"

#include "Support/Nesting.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::kernel;
using namespace llvm;
using Kind = KernelArgument::Kind;

/// Of all the arguments of a run together.
constexpr uint64_t maxBytes = uint64_t(256) << 20;

constexpr ElementType elementTypes[] = {
    {"char", 1, true},       {"uchar", 1},     {"short", 2, true},
    {"ushort", 2},           {"int", 4, true}, {"uint", 4},
    {"long", 8, true},       {"ulong", 8},     {"half", 2, true, true},
    {"float", 4, true, true}};

namespace {

struct ChannelOrder {
  StringLiteral name;
  uint32_t number;
};

struct DataType {
  StringLiteral name;
  uint32_t number;
  /// How the name of a Vulkan format says it.
  StringLiteral bits, encoding;
};

struct Shape {
  StringLiteral name;
  ImageDim dim;
  unsigned numSides;
};

struct Keyword {
  StringLiteral name;
};

/// Reads the members of an object. Only the first mistake is reported.
class Reader {
public:
  Reader(const json::Value &value, json::Path path, bool &isSound,
         ArrayRef<StringRef> keys)
      : object(value.getAsObject()), path(path), isSound(isSound) {
    if (!object) {
      check(false, path, "expected an object");
      object = &nothing;
    }
    for (const auto &[key, member] : *object)
      check(is_contained(keys, StringRef(key)), key, "unknown key");
  }

  bool check(bool holds, json::Path at, StringLiteral message) {
    if (!holds && std::exchange(isSound, false))
      at.report(message);
    return holds;
  }
  bool check(bool holds, StringRef key, StringLiteral message) {
    return check(holds, path.field(key), message);
  }

  const json::Value *find(StringRef key) const { return object->get(key); }
  void require(StringRef key) { check(find(key), key, "missing value"); }

  template <typename T>
  void read(StringRef key, T &value) {
    if (const json::Value *member = find(key); member && isSound)
      isSound = fromJSON(*member, value, path.field(key));
  }
  void read(StringRef key, uint32_t &value) {
    int64_t number = value;
    read(key, number);
    if (check(isUInt<32>(number), key, "number out of range"))
      value = number;
  }

  /// Returns how many there are.
  unsigned readSides(StringRef key, std::array<uint32_t, 3> &sides,
                     int64_t least);
  std::vector<uint8_t> readBytes(StringRef key, const ElementType &type);

  /// The row of `table` that is named at `key`, or else `otherwise`.
  template <typename Row, size_t N>
  const Row &choose(StringRef key, const Row (&table)[N], StringRef otherwise) {
    std::string name = otherwise.str();
    read(key, name);
    const Row *row =
        find_if(table, [&](const Row &each) { return each.name == name; });
    return check(row != std::end(table), key, "unknown name") ? *row : *table;
  }

  /// Calls `visit` on each element of the array at `key`.
  void forEach(StringRef key,
               function_ref<void(const json::Value &, json::Path)> visit) {
    const json::Array *array = object->getArray(key);
    json::Path field = path.field(key);
    if (check(array, field, "expected an array"))
      for (auto [index, element] : enumerate(*array))
        visit(element, field.index(index));
  }

private:
  const json::Object nothing, *object;
  json::Path path;
  bool &isSound;
};

} // namespace

constexpr ChannelOrder channelOrders[] = {
    {"R", 0}, {"RG", 2}, {"RGBA", 5}, {"BGRA", 6}};

constexpr DataType dataTypes[] = {
    {"SNORM_INT8", 0, "8", "SNORM"},      {"SNORM_INT16", 1, "16", "SNORM"},
    {"UNORM_INT8", 2, "8", "UNORM"},      {"UNORM_INT16", 3, "16", "UNORM"},
    {"SIGNED_INT8", 7, "8", "SINT"},      {"SIGNED_INT16", 8, "16", "SINT"},
    {"SIGNED_INT32", 9, "32", "SINT"},    {"UNSIGNED_INT8", 10, "8", "UINT"},
    {"UNSIGNED_INT16", 11, "16", "UINT"}, {"UNSIGNED_INT32", 12, "32", "UINT"},
    {"HALF_FLOAT", 13, "16", "SFLOAT"},   {"FLOAT", 14, "32", "SFLOAT"}};

constexpr Shape shapes[] = {
    {"1d", ImageDim::Dim1D, 1},       {"2d", ImageDim::Dim2D, 2},
    {"3d", ImageDim::Dim3D, 3},       {"buffer", ImageDim::Buffer, 1},
    {"1d_array", ImageDim::Dim1D, 2}, {"2d_array", ImageDim::Dim2D, 3}};

unsigned Reader::readSides(StringRef key, std::array<uint32_t, 3> &sides,
                           int64_t least) {
  std::vector<int64_t> numbers;
  read(key, numbers);
  auto fits = [&](int64_t side) { return side >= least && isUInt<32>(side); };
  if (!find(key) ||
      !check(!numbers.empty() && numbers.size() <= 3 && all_of(numbers, fits),
             key, "expected one to three numbers in range"))
    return 0;
  sides.fill(least);
  copy(numbers, sides.begin());
  return numbers.size();
}

/// A float may also be a string, such as "-inf", "nan" or "0x1.8p3".
static std::optional<uint64_t> encode(const json::Value &value,
                                      const ElementType &type) {
  if (!type.isFloat) {
    unsigned width = 8 * type.bytes;
    if (std::optional<int64_t> number = value.getAsInteger();
        number && (isIntN(width, *number) || isUIntN(width, *number)))
      return *number;
    return width == 64 ? value.getAsUINT64() : std::nullopt;
  }
  APFloat number(value.getAsNumber().value_or(0));
  if (!value.getAsNumber() &&
      errorToBool(number
                      .convertFromString(value.getAsString().value_or(""),
                                         APFloat::rmNearestTiesToEven)
                      .takeError()))
    return std::nullopt;
  bool isInexact = false;
  number.convert(type.bytes == 2 ? APFloat::IEEEhalf() : APFloat::IEEEsingle(),
                 APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

std::vector<uint8_t> Reader::readBytes(StringRef key, const ElementType &type) {
  std::vector<uint8_t> bytes;
  if (!find(key))
    return bytes;
  if (std::optional<StringRef> hex = find(key)->getAsString()) {
    std::string decoded;
    check(hex->size() % (2 * size_t(type.bytes)) == 0 &&
              tryGetFromHex(*hex, decoded),
          key, "expected whole elements in hexadecimal");
    return {decoded.begin(), decoded.end()};
  }
  forEach(key, [&](const json::Value &element, json::Path at) {
    std::optional<uint64_t> bits = encode(element, type);
    check(bits.has_value(), at, "expected a number of the argument's type");
    for (unsigned byte = 0; byte < type.bytes; ++byte)
      bytes.push_back(bits.value_or(0) >> 8 * byte);
  });
  return bytes;
}

/// Returns its size in bytes.
static uint64_t readImage(Reader &reader, Argument &image) {
  for (StringRef key : {"size", "order", "format"})
    reader.require(key);
  unsigned numSides = reader.readSides("size", image.size, 1);
  const Shape &shape = reader.choose("shape", shapes, utostr(numSides) + "d");
  reader.check(shape.numSides == numSides, "size",
               "the number of sides does not fit the shape");
  image.dim = shape.dim;
  if (shape.dim == ImageDim::Dim1D)
    std::swap(image.size[1], image.size[2]);

  const ChannelOrder &order = reader.choose("order", channelOrders, "");
  const DataType &type = reader.choose("format", dataTypes, "");
  image.channelOrder = order.number;
  image.dataType = type.number;
  std::string name;
  for (char channel : order.name)
    name += channel + type.bits.str();
  std::optional<Format> format =
      Format::parse(name + "_" + type.encoding.str());
  if (reader.check(format.has_value(), "format", "it does not fit the order"))
    image.format = *format;
  return SaturatingMultiply(uint64_t(image.size[0]) * image.size[1],
                            uint64_t(image.size[2]) * image.format.size);
}

static void readSampler(Reader &reader, KernelSampler &sampler) {
  static constexpr Keyword filters[] = {{"nearest"}, {"linear"}};
  sampler.linear = reader.choose("filter", filters, "nearest").name == "linear";
  reader.read("normalized", sampler.normalized);
  std::string addressing = "none";
  reader.read("addressing", addressing);
  ArrayRef<StringLiteral> names = getNames(sampler.addressing);
  size_t index = find(names, addressing) - names.begin();
  if (reader.check(index < names.size(), "addressing", "unknown name"))
    sampler.addressing = KernelSampler::Addressing(index);
}

static Argument readArgument(const json::Value &json, json::Path path,
                             bool &isSound) {
  Reader reader(json, path, isSound,
                {"kind", "type", "bytes", "data", "expect", "width", "ulp",
                 "absolute", "size", "shape", "order", "format", "normalized",
                 "addressing", "filter"});
  Argument argument;
  std::string kind;
  reader.read("kind", kind);
  ArrayRef<StringLiteral> kinds =
      getNames(argument.kind).take_front(unsigned(Kind::Sampler) + 1);
  size_t index = find(kinds, kind) - kinds.begin();
  if (reader.check(index < kinds.size(), "kind",
                   "expected value, buffer, local, image or sampler"))
    argument.kind = Kind(index);

  argument.type = reader.choose("type", elementTypes, "uchar");
  argument.data = reader.readBytes("data", argument.type);
  argument.expect = reader.readBytes("expect", argument.type);
  reader.check(argument.expect.empty() || argument.kind == Kind::Buffer ||
                   argument.kind == Kind::Image,
               "expect", "only a buffer or an image has a result");
  reader.read("width", argument.width);
  reader.read("ulp", argument.ulp);
  reader.read("absolute", argument.absolute);
  if (argument.kind == Kind::Sampler)
    readSampler(reader, argument.sampler);

  uint64_t given = std::max(argument.data.size(), argument.expect.size());
  uint64_t size =
      argument.kind == Kind::Image ? readImage(reader, argument) : given;
  reader.check(size <= maxBytes, path, "it takes over 256 MiB");
  argument.bytes = size;
  reader.read("bytes", argument.bytes);
  reader.check(argument.bytes >= std::max(given, size), path,
               "its contents are longer than it is");
  return argument;
}

static Run readRun(const json::Value &json, json::Path path, bool &isSound) {
  Reader reader(json, path, isSound,
                {"name", "kernel", "global", "local", "offset", "args"});
  Run run;
  reader.require("kernel");
  reader.read("kernel", run.kernel);
  run.name = run.kernel;
  reader.read("name", run.name);
  reader.require("global");
  run.dimensions = reader.readSides("global", run.global, 1);
  reader.check(reader.readSides("offset", run.offset, 0) <= run.dimensions,
               "offset", "it has more dimensions than 'global'");
  reader.readSides("local", run.local, 1);
  uint64_t bytes = 0;
  reader.forEach("args", [&](const json::Value &element, json::Path at) {
    bytes +=
        run.arguments.emplace_back(readArgument(element, at, isSound)).bytes;
  });
  reader.check(bytes <= maxBytes, "args", "they take over 256 MiB");
  return run;
}

Expected<Case> kernel::parseCase(StringRef text, StringRef fileName) {
  Expected<json::Value> json = parseJSON(text);
  if (!json)
    return createStringError(fileName + ": " + toString(json.takeError()));
  json::Path::Root root("case");
  bool isSound = true;
  Reader reader(*json, root, isSound,
                {"modules", "language", "options", "origin", "runs"});

  Case result;
  reader.read("modules", result.modules);
  reader.check(!result.modules.empty(), "modules", "expected some files");
  for (std::string &module : result.modules) {
    SmallString<128> path(module);
    if (sys::path::is_relative(module))
      sys::path::append(path = sys::path::parent_path(fileName), module);
    module = path.str();
  }
  std::string language, options;
  reader.read("language", language);
  reader.read("options", options);
  if (!language.empty())
    result.buildOptions.push_back("-cl-std=" + language);
  SmallVector<StringRef> words;
  SplitString(options, words);
  for (StringRef word : words) {
    // The value of these two may be a word of its own.
    if (!result.buildOptions.empty() &&
        is_contained({"-D", "-I"}, result.buildOptions.back()))
      result.buildOptions.back() += word;
    else
      result.buildOptions.push_back(word.str());
  }

  reader.forEach("runs", [&](const json::Value &element, json::Path at) {
    result.runs.push_back(readRun(element, at, isSound));
  });
  reader.check(!result.runs.empty(), "runs", "expected at least one");
  if (!isSound)
    return createStringError(fileName + ": " + toString(root.getError()));
  return result;
}
