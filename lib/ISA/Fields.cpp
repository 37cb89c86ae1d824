//===- Fields.cpp - Flags, types and modes of an instruction --------------===//

#include "ISA/Fields.h"

#include "llvm/Support/ErrorHandling.h"

#include <limits>

using namespace adreno;
using llvm::StringLiteral;

namespace {

constexpr StringLiteral typeNames[] = {"f16", "f32", "u16",   "u32", "s16",
                                       "s32", "u8",  "u8_32", "u64"};
constexpr StringLiteral roundingNames[] = {"zero", "even", "up", "down"};
constexpr StringLiteral conditionNames[] = {"lt", "le", "gt", "ge", "eq", "ne"};
constexpr StringLiteral shuffleNames[] = {"xor", "up", "down", "rup", "rdown"};
constexpr StringLiteral scopeNames[] = {"tex", "rt", "mem"};

using Names = llvm::ArrayRef<StringLiteral>;
constexpr Names namesOf(Type) { return typeNames; }
constexpr Names namesOf(Rounding) { return roundingNames; }
constexpr Names namesOf(Condition) { return conditionNames; }
constexpr Names namesOf(Shuffle) { return shuffleNames; }
constexpr Names namesOf(AliasScope) { return scopeNames; }

template <typename T>
FieldInfo describe(Field field, StringLiteral name, T initial) {
  FieldInfo result{field, name, std::is_same_v<T, bool>, int32_t(initial)};
  if constexpr (std::is_enum_v<T>) {
    result.valueNames = namesOf(initial);
    result.max = int32_t(result.valueNames.size()) - 1;
  } else {
    result.min = std::numeric_limits<T>::min();
    result.max = std::numeric_limits<T>::max();
  }
  return result;
}

} // namespace

llvm::ArrayRef<FieldInfo> adreno::allFields() {
  static const FieldInfo fields[] = {
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  describe<CppType>(Field::Name, text, initial),
#include "ISA/Fields.def"
  };
  return fields;
}

const FieldInfo *adreno::lookupField(llvm::StringRef name) {
  for (const FieldInfo &field : allFields())
    if (field.name == name)
      return &field;
  return nullptr;
}

int32_t Fields::get(Field field) const {
  switch (field) {
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  case Field::Name:                                                            \
    return int32_t(member);
#include "ISA/Fields.def"
  }
  llvm_unreachable("not a field");
}

void Fields::set(Field field, int32_t value) {
  switch (field) {
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  case Field::Name:                                                            \
    (member) = CppType(value);                                                 \
    return;
#include "ISA/Fields.def"
  }
}

FieldMask Fields::changed() const {
  FieldMask mask = 0;
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  mask |= (member) != (initial) ? maskOf(Field::Name) : 0;
#include "ISA/Fields.def"
  return mask;
}
