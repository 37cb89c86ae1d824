//===- Importer.cpp - What the parts of the importer share ----------------===//

#include "Importer.h"
#include "Limits.h"
#include "Local.h"

using namespace ir3::spirv;

Importer::Importer(Binary &binary, SourceLines &lines,
                   const ImportOptions &options)
    : binary(binary), options(options), b(lines.getModuleLocation(), this),
      i1(b.getI1Type()), i32(b.getI32Type()), f32(b.getF32Type()), lines(lines),
      definitions(binary.getBound()), boolType(makeScalarType(i1)),
      intType(makeScalarType(i32)), floatType(makeScalarType(f32)) {
  for (Instruction inst : binary.capabilities)
    capabilities.insert(inst[1]);
}

Importer::~Importer() = default;

void Importer::require(Capability capability) {
  if (!isSupported(capability, options.target))
    binary.fail(describeRefusal(capability, options.target));
}

bool Importer::spend(uint64_t amount) {
  numSteps += amount;
  if (numSteps > limits::steps)
    binary.checkLimit(numSteps, limits::steps,
                      "with calls inlined, the number of instructions, scalars "
                      "and ops");
  return !failed();
}

bool Importer::spend(const ValueType &type) {
  return binary.checkLimit(type.numScalars, limits::valueScalars,
                           "the number of scalars in a value") &&
         spend(std::max(type.numScalars, type.numParts));
}

bool Importer::start(Instruction inst) {
  binary.current = inst;
  spend(1 + inst.size() / 8);
  if (binary.isNonSemantic(inst)) {
    if (options.debugInfo)
      if (mlir::LocationAttr line = lines.read(inst))
        b.setLoc(line);
    return false;
  }
  b.flags = getAluFlags(inst);
  return true;
}

mlir::Location Importer::getNamedLocation(Id id) {
  StringRef name = options.debugInfo ? binary.getDebugName(id) : "";
  if (name.empty())
    return b.getLoc();
  return mlir::NameLoc::get(b.getStringAttr(name), b.getLoc());
}

const Definition *Importer::find(Id id) {
  if (id >= definitions.size())
    return nullptr;
  if (!definitions[id] && resolve)
    resolve(id);
  return definitions[id];
}

const ValueType &Importer::getType(Id id) {
  if (const Definition *found = find(id); found && found->isType)
    return *found->type;
  binary.fail(binary.describe(id) + " is not a type");
  return voidType;
}

const ValueType &Importer::expect(const ValueType &type, ScalarClass wanted) {
  if (type.is(wanted))
    return type;
  binary.fail(Twine("expected a scalar or vector of ") +
              (wanted == Bools    ? "booleans"
               : wanted == Ints   ? "integers"
               : wanted == Floats ? "floats"
                                  : "numbers"));
  return wanted & Ints ? intType : wanted & Floats ? floatType : boolType;
}

bool Importer::fits(ArrayRef<Value> scalars, const ValueType &type) {
  if (scalars.size() != type.numScalars)
    return false;
  if (type.scalar)
    return llvm::all_of(
        scalars, [&](Value scalar) { return scalar.getType() == type.scalar; });
  if (!spend(type))
    return false;
  SmallVector<mlir::Type, 32> types;
  type.appendScalarTypes(types);
  return llvm::equal(mlir::ValueRange(scalars).getTypes(), types);
}

const Definition &Importer::lookUp(Id id) {
  if (const Definition *found = find(id); found && !found->isType)
    return *found;
  binary.fail(binary.describe(id) + " is not a value defined before its use");
  return nothing;
}

ArrayRef<Value> Importer::getParts(Id id) {
  const Definition &definition = lookUp(id);
  if (!definition.pointer)
    return definition.scalars;

  const Pointer &pointer = *definition.pointer;
  if (pointer.local)
    pointer.local->forget();
  Value value = pointer.emit(*this);
  if (pointer.space == nir::Space::Global)
    value = nir::PtrToAddressOp::create(b, b.getI64Type(), value);
  if (!check(value.getType() == definition.type->scalar,
             "a pointer of this storage class cannot be used as a value"))
    value = b.undef(definition.type->scalar);
  return keep(value);
}

Pointer Importer::getPointer(Id id) {
  const Definition &definition = lookUp(id);
  if (definition.pointer)
    return *definition.pointer;
  const ValueType &type = *definition.type;
  if (type.kind != ValueType::Pointer || !type.element) {
    binary.fail(binary.describe(id) + " is not a pointer");
    return createLocal(intType, 0).getPointer();
  }
  nir::Space space = getSpace(type.storage);
  return {.root = Pointer::Computed,
          .type = type.element,
          .space = space,
          .base = definition.scalars[0],
          .hasExplicitLayout =
              space == nir::Space::Workgroup
                  ? declares(Capability::WorkgroupMemoryExplicitLayoutKHR)
                  : space != nir::Space::Function};
}

std::optional<uint64_t> Importer::findConstant(Id id) const {
  if (id >= definitions.size() || !definitions[id] ||
      definitions[id]->scalars.size() != 1)
    return std::nullopt;
  return nir::getConstantBits(definitions[id]->scalars[0]);
}

uint64_t Importer::getConstant(Id id) {
  find(id);
  if (std::optional<uint64_t> bits = findConstant(id))
    return *bits;
  binary.fail(binary.describe(id) + " is not a scalar constant");
  return 0;
}

Scalars Importer::get(Id id, mlir::Type scalar, unsigned count) {
  const ValueType &type = getTypeOf(id);
  if (type.scalar != scalar || type.numScalars != count) {
    binary.fail("operand " + binary.describe(id) + " has the wrong type");
    return Scalars(count, b.undef(scalar));
  }
  Scalars scalars(getParts(id));
  for (Value &value : scalars)
    value = b.use(value);
  return scalars;
}

Scalars Importer::get(Id id, ScalarClass wanted, unsigned count) {
  const ValueType &type = expect(getTypeOf(id), wanted);
  return get(id, type.scalar, count ? count : type.numScalars);
}

void Importer::bind(Id id, const Definition &definition) {
  if (!failed() && check(id > 0 && id < definitions.size(),
                         "id %" + Twine(id) + " is outside the module's bound"))
    definitions[id] = new (allocator) Definition(definition);
}

void Importer::defineType(const ValueType &type) {
  if (type.id >= definitions.size() || !definitions[type.id])
    return bind(type.id, {new (allocator) ValueType(type), {}, nullptr, true});

  // Structs already refer to the forward declaration, so complete that.
  auto &declared = const_cast<ValueType &>(getType(type.id));
  if (check(declared.kind == ValueType::Pointer && type.kind == declared.kind &&
                type.storage == declared.storage && !declared.element,
            "a type does not match its forward declaration"))
    declared = type;
}

void Importer::defineKept(Instruction inst, ArrayRef<Value> scalars) {
  const ValueType &type = getType(inst[1]);
  if (!options.target.float64 && type.scalar && type.scalar.isF64())
    require(Capability::Float64);
  if (failed() || !spend(type) ||
      !check(fits(scalars, type), "the result has the wrong type"))
    return;

  Id id = inst[2];
  if (binary.getDecorations(id).has(Decoration::NonUniform))
    for (Value scalar : scalars)
      if (auto resource = scalar.getDefiningOp<nir::ResourceOp>())
        resource.setNonUniform(true);
  if (options.debugInfo && !binary.getDebugName(id).empty())
    for (Value scalar : scalars)
      if (mlir::Operation *op = scalar.getDefiningOp();
          op && op->getLoc() == b.getLoc() && op->use_empty())
        op->setLoc(getNamedLocation(id));
  bind(id, {&type, scalars});
}

void Importer::define(Instruction inst, const Pointer &pointer) {
  const ValueType &type = getType(inst[1]);
  if (!check(type.kind == ValueType::Pointer, "the result must be a pointer"))
    return;
  auto *kept = new (allocator) Pointer(pointer);
  kept->isNonUniform |=
      binary.getDecorations(inst[2]).has(Decoration::NonUniform);
  bind(inst[2], {&type, {}, kept});
}

void Importer::defineAsCopy(Instruction inst, Id original) {
  const Definition &definition = lookUp(original);
  if (definition.pointer)
    define(inst, *definition.pointer);
  else
    defineKept(inst, definition.scalars);
}

void Importer::defineEach(Instruction inst, const ValueType &type,
                          llvm::function_ref<Value(unsigned)> compute) {
  Scalars scalars;
  for (unsigned index = 0; index < type.numScalars; ++index)
    scalars.push_back(compute(index));
  define(inst, scalars);
}

Local &Importer::createLocal(const ValueType &type, Id id) {
  spend(4);
  return *new (locals.Allocate()) Local(*this, type, id);
}
