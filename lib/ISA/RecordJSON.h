//===- RecordJSON.h - An ABI record as JSON ---------------------*- C++ -*-===//
//
// Each struct lists its fields once, with their keys and limits. The writer and
// the reader both walk that list, so they cannot drift apart. The lists are
// found in the namespace of the struct.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_ISA_RECORDJSON_H
#define IR3_LIB_ISA_RECORDJSON_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

/// In order of declaration.
#define ENUMERATOR_NAMES(Enum, ...)                                            \
  static Names getNames(Enum) {                                                \
    static constexpr StringLiteral names[] = {__VA_ARGS__};                    \
    return names;                                                              \
  }

#define FIELD(name, ...) visit(#name, &Struct::name, Rule(__VA_ARGS__))
#define FIELDS_OF(Type)                                                        \
  template <typename Struct = Type>                                            \
  static void visitFields(Of<Type>, auto visit)

namespace ir3::record {

namespace json = llvm::json;
using llvm::StringLiteral;
using llvm::StringRef;

using Names = llvm::ArrayRef<StringLiteral>;

template <typename Enum>
StringRef nameOf(Enum value) {
  return getNames(value)[llvm::to_underlying(value)];
}

struct Rule {
  /// The largest number that the field, or an element of it, may hold.
  uint32_t max = UINT32_MAX;
  /// It says what its object is about, so it is written even when default.
  bool identifies = false;
  /// It is written as the numbers of the bits that are set.
  bool isBitSet = false;
};

constexpr Rule naming = {.identifies = true};
constexpr Rule bitSet = {.isBitSet = true};

template <typename Struct>
using Of = std::type_identity<Struct>;

template <typename T>
concept Sequence = requires(T sequence) { sequence.begin(); };

template <typename T>
concept Optional = requires(T optional) { optional.has_value(); };

using Bytes = std::vector<uint8_t>;

/// A type that has a notation of its own.
template <typename T>
concept Spelled = requires(T value) { spell(value); };

//===----------------------------------------------------------------------===//
// Writing

inline json::Value writeBitSet(uint64_t bits) {
  json::Array array;
  for (; bits; bits &= bits - 1)
    array.push_back(std::countr_zero(bits));
  return array;
}

template <typename T>
json::Value write(const T &value, Rule rule = {}) {
  if constexpr (std::is_enum_v<T>) {
    return nameOf(value);
  } else if constexpr (std::is_integral_v<T>) {
    return rule.isBitSet ? writeBitSet(value) : value;
  } else if constexpr (Spelled<T>) {
    return spell(value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return llvm::toHex(value, /*LowerCase=*/true);
  } else if constexpr (Optional<T>) {
    return write(*value);
  } else if constexpr (Sequence<T>) {
    json::Array array;
    for (const auto &element : value)
      array.push_back(write(element));
    return array;
  } else {
    static const T defaults;
    json::Object object;
    visitFields(Of<T>(), [&](StringLiteral key, auto member, Rule rule) {
      if (rule.identifies || value.*member != defaults.*member)
        object[key] = write(value.*member, rule);
    });
    return object;
  }
}

//===----------------------------------------------------------------------===//
// Reading

inline bool fail(json::Path path, StringLiteral message) {
  path.report(message);
  return false;
}

inline bool readBytes(const json::Value &json, Bytes &bytes, json::Path path) {
  std::optional<StringRef> hex = json.getAsString();
  std::string decoded;
  if (!hex || hex->size() % 2 || !llvm::tryGetFromHex(*hex, decoded))
    return fail(path, "expected pairs of hexadecimal digits");
  bytes.assign(decoded.begin(), decoded.end());
  return true;
}

template <typename T>
bool read(const json::Value &json, T &value, json::Path path, Rule rule);

template <typename T>
bool readSequence(const json::Value &json, T &sequence, json::Path path,
                  Rule rule) {
  const json::Array *array = json.getAsArray();
  if (!array)
    return fail(path, "expected an array");
  if constexpr (requires { sequence.resize(0); })
    sequence.resize(array->size());
  if (sequence.size() != array->size())
    return fail(path, "wrong number of elements");
  for (auto [index, element] : llvm::enumerate(*array))
    if (!read(element, sequence[index], path.index(index), rule))
      return false;
  return true;
}

template <typename T>
bool readBitSet(const json::Value &json, T &bits, json::Path path) {
  std::vector<uint32_t> numbers;
  if (!readSequence(json, numbers, path, {8 * sizeof(T) - 1}))
    return false;
  bits = 0;
  for (uint32_t number : numbers)
    bits |= T(1) << number;
  return true;
}

template <typename T>
bool readStruct(const json::Value &json, T &value, json::Path path) {
  const json::Object *object = json.getAsObject();
  if (!object)
    return fail(path, "expected an object");
  value = T();
  bool ok = true;
  llvm::SmallVector<StringRef, 32> keys;
  visitFields(Of<T>(), [&](StringLiteral key, auto member, Rule rule) {
    keys.push_back(key);
    if (const json::Value *field = object->get(key))
      ok = ok && read(*field, value.*member, path.field(key), rule);
  });
  for (const auto &entry : *object)
    if (ok && !llvm::is_contained(keys, StringRef(entry.first)))
      return fail(path.field(entry.first), "unknown key");
  return ok;
}

template <typename T>
bool read(const json::Value &json, T &value, json::Path path, Rule rule) {
  if constexpr (std::is_enum_v<T>) {
    Names names = getNames(T());
    const auto *name = llvm::find(names, json.getAsString().value_or(""));
    if (name == names.end())
      return fail(path, "unknown name");
    value = T(name - names.begin());
    return true;
  } else if constexpr (std::is_same_v<T, bool>) {
    return json::fromJSON(json, value, path);
  } else if constexpr (std::is_integral_v<T>) {
    if (rule.isBitSet)
      return readBitSet(json, value, path);
    std::optional<int64_t> number = json.getAsInteger();
    if (!number)
      return fail(path, "expected an integer");
    if (!std::in_range<T>(*number) || *number > rule.max)
      return fail(path, "number out of range");
    value = *number;
    return true;
  } else if constexpr (Spelled<T>) {
    return readSpelling(json.getAsString().value_or(""), value, path);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return readBytes(json, value, path);
  } else if constexpr (Optional<T>) {
    return read(json, value.emplace(), path, rule);
  } else if constexpr (Sequence<T>) {
    return readSequence(json, value, path, rule);
  } else {
    return readStruct(json, value, path);
  }
}

//===----------------------------------------------------------------------===//
// The parts of a program file around the record

inline llvm::Error checkVersion(const json::Object &object, unsigned newest) {
  std::optional<int64_t> version = object.getInteger("version");
  if (!version || *version < 1)
    return llvm::createStringError("expected a positive integer at version");
  if (*version > newest)
    return llvm::createStringError("version " + llvm::Twine(*version) +
                                   " is newer than this build reads (" +
                                   llvm::Twine(newest) + ")");
  return llvm::Error::success();
}

/// The text of an array of lines, which is at `key`.
inline llvm::Expected<std::string> joinLines(const json::Array &lines,
                                             const llvm::Twine &key) {
  std::string text;
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (!line.getAsString())
      return llvm::createStringError("expected a string at " + key + "[" +
                                     llvm::Twine(index) + "]");
    text += line.getAsString()->str() + '\n';
  }
  return text;
}

/// Reads the record at `abi`.
template <typename Info>
llvm::Error readRecord(const json::Object &object, Info &info) {
  const json::Value *abi = object.get("abi");
  if (!abi)
    return llvm::createStringError("expected an object at abi");
  json::Path::Root root("abi");
  return fromJSON(*abi, info, root) ? llvm::Error::success() : root.getError();
}

} // namespace ir3::record

#endif // IR3_LIB_ISA_RECORDJSON_H
