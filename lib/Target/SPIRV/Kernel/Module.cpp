//===- Module.cpp - A kernel's arguments, and its library -----------------===//
//
// The entry point of the result takes nothing. It reads each argument from push
// constants or a descriptor, and calls the kernel's function with them.
//
//===----------------------------------------------------------------------===//

#include "../Limits.h"
#include "Unit.h"

#include "Dialect/NIR/IR/Kernel.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace ir3::spirv;
using ir3::DescriptorKind;
using ir3::KernelArgument;
using ir3::KernelInfo;
using nir::Permission;
using nir::ResourceKind;
using nir::Space;
using Kind = KernelArgument::Kind;

constexpr uint32_t maxInvocations = 1024;

struct Program::Library {
  Library(Program &program, StringRef bytes, const ImportOptions &given)
      : options{.target = given.target, .debugInfo = false},
        binary(llvm::arrayRefFromStringRef(bytes)),
        lines(binary, program.module.getContext(), "libclc"),
        in(binary, lines, options), unit(program, in) {}

  ImportOptions options;
  Binary binary;
  SourceLines lines;
  Importer in;
  Unit unit;
};

Program::Program(Importer &in, mlir::ModuleOp module)
    : module(module), in(in), own(*this, in) {}

Program::~Program() = default;

std::string Program::makeName(StringRef wanted) {
  std::string name = wanted.str();
  for (size_t number = names.size(); !names.insert(name).second; ++number)
    name = (wanted + "." + Twine(number)).str();
  return name;
}

Value Program::callLibrary(Unit &caller, StringRef name,
                           ArrayRef<Value> arguments, mlir::Type type) {
  static const auto file = llvm::MemoryBuffer::getFile(IR3_LIBCLC);
  if (file && !library)
    library =
        std::make_unique<Library>(*this, (*file)->getBuffer(), in.options);
  Id id = library ? library->unit.findExport(name) : 0;
  mlir::func::FuncOp function =
      id ? library->unit.getFunction(id, module.getLoc()) : nullptr;
  if (function && function.getFunctionType() ==
                      caller.b.getFunctionType(
                          mlir::ValueRange(arguments).getTypes(), type))
    return mlir::func::CallOp::create(caller.b, function, arguments)
        .getResult(0);
  caller.binary.fail("this needs " + name + " from " + IR3_LIBCLC +
                     "; install libclc-15");
  return caller.b.undef(type);
}

// Memory

uint32_t Program::allocateLocal(uint32_t size, uint32_t align) {
  uint64_t offset = llvm::alignTo(kernel.localBytes, align);
  if (!in.binary.checkLimit(offset + size, limits::variableBytes,
                            "the size of local memory in bytes"))
    return 0;
  kernel.localBytes = offset + size;
  return offset;
}

/// All of workgroup memory is one object, so that an argument can be an offset.
Value Program::getLocal(Unit &unit, uint32_t offset, uint32_t size) {
  return emitOffset(
      unit.b,
      nir::GlobalOp::create(unit.b, unit.b.getPointerType(Space::Workgroup), 0,
                            std::max(offset + size, 1u), KernelInfo::dataAlign),
      offset);
}

Value Program::getScratch(Unit &unit) {
  auto [x, y, z] = kernel.workgroupSize;
  uint32_t size =
      sizeof(uint64_t) * llvm::divideCeil(x ? x * y * z : maxInvocations,
                                          in.options.target.minSubgroupSize);
  if (!scratch)
    scratch = allocateLocal(size, sizeof(uint64_t));
  return getLocal(unit, *scratch, size);
}

// Arguments

void Program::placeInBlock(KernelArgument &argument, uint32_t size,
                           uint32_t align) {
  uint64_t offset = llvm::alignTo(kernel.blockBytes, align);
  if (offset + size > KernelInfo::maxBlockBytes)
    return in.binary.refuse("size of the arguments: over " +
                            Twine(KernelInfo::maxBlockBytes) + " bytes");
  argument.offset = offset;
  argument.size = size;
  kernel.blockBytes = offset + size;
}

constexpr std::pair<ResourceKind, DescriptorKind> descriptorKinds[] = {
    {ResourceKind::SampledImage, DescriptorKind::SampledImage},
    {ResourceKind::StorageImage, DescriptorKind::StorageImage},
    {ResourceKind::Sampler, DescriptorKind::Sampler},
    {ResourceKind::UniformTexelBuffer, DescriptorKind::UniformTexelBuffer},
    {ResourceKind::StorageTexelBuffer, DescriptorKind::StorageTexelBuffer}};

/// Binding 0 is kept for the block.
void Program::bind(KernelArgument &argument, ResourceKind kind) {
  argument.binding = in.info.bindings.size() + 1;
  for (auto [resource, descriptor] : descriptorKinds)
    if (resource == kind)
      argument.descriptor = descriptor;
  in.info.bindings.push_back(
      {.binding = argument.binding, .kind = kind, .name = argument.name});
}

Value Program::getHandle(Unit &unit, const KernelArgument &argument) {
  return nir::ResourceOp::create(
      unit.b, unit.b.getType<nir::HandleType>(),
      argument.binding ? in.info.bindings[argument.binding - 1].kind
                       : ResourceKind::UniformBuffer,
      0, argument.binding, unit.b.i32(0), /*nonUniform=*/false);
}

Place Program::getPlace(Unit &unit, const KernelArgument &argument) {
  BodyBuilder &b = unit.b;
  constexpr uint32_t blockAlign = 16;
  uint32_t end = argument.offset + argument.size;
  Value block =
      end <= KernelInfo::maxPushedBytes
          ? Value(nir::GlobalOp::create(
                b, b.getPointerType(Space::PushConstant), 0, end, blockAlign))
          : nir::BufferPtrOp::create(b, b.getPointerType(Space::Uniform),
                                     getHandle(unit, argument));
  return unit.advance({block, blockAlign}, argument.offset);
}

const KernelArgument &Program::addHidden(KernelArgument argument) {
  for (const KernelArgument &known : kernel.arguments)
    if (known.kind == argument.kind && known.image == argument.image &&
        known.sampler == argument.sampler)
      return known;
  switch (argument.kind) {
  case Kind::ConstantSampler:
    bind(argument, ResourceKind::Sampler);
    break;
  case Kind::GlobalOffset:
    placeInBlock(argument, 12, 4);
    break;
  case Kind::WorkDimensions:
    placeInBlock(argument, 4, 4);
    break;
  default:
    placeInBlock(argument, 8, 8);
  }
  return kernel.arguments.emplace_back(argument);
}

Value Program::loadHidden(Unit &unit, Kind kind, mlir::Type type,
                          uint32_t skipped) {
  Place place = getPlace(unit, addHidden({.kind = kind}));
  return unit.load(unit.advance(place, skipped), type, 1)[0];
}

Value Program::getConstantSampler(Unit &unit, const KernelSampler &sampler) {
  return getHandle(
      unit, addHidden({.kind = Kind::ConstantSampler, .sampler = sampler}));
}

void Program::addParameter(Instruction parameter) {
  const ValueType &type = in.getType(parameter[1]);
  KernelArgument argument{.name = in.binary.getDebugName(parameter[2]).str()};
  Op opcode = own.getOpcode(type);
  if (opcode == Op::OpTypeImage) {
    argument.kind = Kind::Image;
    bind(argument, getImageKind(own, type));
  } else if (opcode == Op::OpTypeSampler) {
    argument.kind = Kind::Sampler;
    bind(argument, ResourceKind::Sampler);
  } else if (opcode != Op::OpTypePointer) {
    placeInBlock(argument, type.naturalSize, type.naturalAlign);
  } else if (type.storage == StorageClass::Function) {
    const ValueType &pointee = own.getPointee(type);
    placeInBlock(argument, pointee.naturalSize,
                 own.getAlignment(parameter[2], pointee));
  } else if (type.storage == StorageClass::Workgroup) {
    // A producer may call it a pointer to bytes, whatever it leads to.
    argument.kind = Kind::Local;
    argument.capacity = in.options.kernel.localArgumentBytes;
    if (!argument.capacity) {
      argument.align = KernelInfo::dataAlign;
      placeInBlock(argument, 4, 4);
    }
  } else {
    in.check(type.storage != StorageClass::Generic,
             "a kernel cannot take a generic pointer");
    argument.kind = Kind::Buffer;
    placeInBlock(argument, 8, 8);
  }
  kernel.arguments.push_back(std::move(argument));
}

Scalars Program::loadParameter(Instruction parameter, unsigned index) {
  BodyBuilder &b = in.b;
  const ValueType &type = in.getType(parameter[1]);
  KernelArgument argument = kernel.arguments[index];
  switch (argument.kind) {
  case Kind::Sampler:
    return {getHandle(own, argument)};
  case Kind::Image: {
    Scalars parts = {getHandle(own, argument)};
    if (!queriesFormats)
      parts.append(2, b.undef(in.i32));
    else
      parts.append(own.load(
          getPlace(own, addHidden({.kind = Kind::ImageFormat, .image = index})),
          in.i32, 2));
    return parts;
  }
  case Kind::Local:
    if (uint32_t size = argument.capacity)
      return {getLocal(own, allocateLocal(size, KernelInfo::dataAlign), size)};
    return {own.step(getLocal(own, 0, 0),
                     own.load(getPlace(own, argument), in.i32, 1)[0], 1)};
  case Kind::Buffer:
    return {nir::BufferAtOp::create(
        b, type.scalar, own.load(getPlace(own, argument), b.getI64Type(), 1)[0],
        own.hasAttribute(parameter[2], spv::FunctionParameterAttribute::NoAlias)
            ? nir::Access::Restrict
            : nir::Access::None)};
  default:
    if (type.kind != ValueType::Pointer)
      return own.load(getPlace(own, argument), type);
    const ValueType &pointee = own.getPointee(type);
    uint32_t align = own.getAlignment(parameter[2], pointee);
    Value variable = own.createVariable(argument.size, align);
    own.copy({variable, align}, getPlace(own, argument), pointee);
    return {variable};
  }
}

// The whole

static void checkAddresses(Importer &in) {
  for (Instruction inst : in.binary.instructions()) {
    if (inst.opcode() != Op::OpMemoryModel)
      continue;
    in.binary.current = inst;
    auto model = spv::AddressingModel(inst[1]);
    if (model == spv::AddressingModel::Physical32)
      in.binary.refuse("addressing model Physical32; compile for spir64");
    in.check(model == spv::AddressingModel::Physical64,
             "a kernel must have physical addresses");
    return;
  }
}

static Permission getGranted(const ir3::TargetOptions &options) {
  Permission granted = Permission::None;
  if (options.madEnable)
    granted = granted | Permission::Contract;
  if (options.noSignedZeros)
    granted = granted | Permission::NoSignedZero;
  if (options.finiteMath)
    granted = granted | Permission::Finite;
  if (options.unsafeMath)
    granted = granted | Permission::Rearrange | Permission::NoSignedZero;
  return granted;
}

void Program::readModes(Id entry) {
  using Mode = spv::ExecutionMode;
  const TargetOptions &options = in.options.kernel;
  std::array<uint32_t, 3> &size = kernel.workgroupSize;
  if (options.workgroupWidth)
    size = {uint32_t(options.workgroupWidth), uint32_t(options.workgroupHeight),
            uint32_t(options.workgroupDepth)};

  Permission granted = Permission::Contract;
  for (Instruction inst : in.binary.executionModes) {
    in.binary.current = inst;
    if (inst[1] != entry)
      continue;
    switch (auto mode = Mode(inst[2])) {
    case Mode::LocalSize:
    case Mode::LocalSizeId:
      for (unsigned axis = 0; axis < 3; ++axis) {
        uint32_t side = mode == Mode::LocalSize
                            ? inst[3 + axis]
                            : in.getConstant(inst[3 + axis]);
        in.check(side, "the workgroup has a size of 0");
        in.check(!options.workgroupWidth || side == size[axis],
                 "the kernel requires another size of workgroup than the one "
                 "given");
        size[axis] = side;
      }
      break;
    case Mode::SubgroupSize:
      in.info.subgroupSize = inst[3];
      if (!llvm::has_single_bit(inst[3]) ||
          inst[3] < in.options.target.minSubgroupSize ||
          inst[3] > in.options.target.maxSubgroupSize)
        in.binary.refuse("subgroup size " + Twine(inst[3]) + " on " +
                         in.options.target.name);
      break;
    case Mode::ContractionOff:
      granted = Permission::None;
      break;
    case Mode::LocalSizeHint:
    case Mode::LocalSizeHintId:
    case Mode::VecTypeHint:
      break;
    default:
      in.binary.refuse("execution mode " + getName(mode));
    }
  }
  if (llvm::SaturatingMultiply<uint64_t>(uint64_t(size[0]) * size[1], size[2]) >
      maxInvocations)
    in.binary.refuse("size of a workgroup: over " + Twine(maxInvocations) +
                     " invocations");
  own.withheld &= ~nir::withhold(granted | getGranted(options));
  own.allowsMad = options.madEnable || options.unsafeMath;
}

void Program::finish() {
  nir::ShaderInfo &info = in.info;
  kernel.blockBytes = llvm::alignTo(kernel.blockBytes, 4);
  info.pushConstantSize =
      std::min(kernel.blockBytes, KernelInfo::maxPushedBytes);
  if (kernel.blockBytes > KernelInfo::maxPushedBytes)
    info.bindings.insert(info.bindings.begin(),
                         {.size = kernel.blockBytes, .name = "arguments"});
  info.workgroupSize = kernel.workgroupSize;
  nir::setShaderInfo(module, info);
  nir::setKernelInfo(module, kernel);
}

void Program::import(Instruction entryPoint) {
  BodyBuilder &b = in.b;
  kernel.name = in.info.entry;
  names.insert(kernel.name);
  kernel.noGlobalOffset = in.options.kernel.noGlobalOffset;
  b.floatControls = in.info.floatControls =
      nir::FloatControls::Rte16 | nir::FloatControls::Rte32;
  for (Instruction inst : in.binary.instructions())
    queriesFormats |=
        inst.opcode() == Op::OpImageQueryFormat ||
        inst.opcode() == Op::OpImageQueryOrder ||
        (inst.opcode() == Op::OpFunction &&
         own.getLinkageName(inst[2]).contains("get_image_channel_"));

  auto entry = mlir::func::FuncOp::create(b.getLoc(), kernel.name,
                                          b.getFunctionType({}, {}));
  module.push_back(entry);
  own.startFunction(entry);
  checkAddresses(in);
  readModes(entryPoint[2]);
  in.binary.current = entryPoint;
  mlir::func::FuncOp callee = own.getFunction(entryPoint[2], b.getLoc());
  if (in.failed())
    return;

  SmallVector<Instruction> parameters =
      own.getParameters(*in.binary.getFunction(entryPoint[2]));
  for (Instruction parameter : parameters) {
    in.binary.current = parameter;
    addParameter(parameter);
  }
  Scalars arguments;
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    in.binary.current = parameter;
    if (!in.failed())
      arguments.append(loadParameter(parameter, index));
  }
  mlir::func::CallOp::create(b, callee, arguments);
  mlir::func::ReturnOp::create(b);

  own.finishFunctions();
  if (library && !in.failed()) {
    library->in.b.floatControls = b.floatControls;
    library->unit.finishFunctions();
    in.binary.current = {};
    if (library->in.failed())
      in.binary.fail(Twine(IR3_LIBCLC) + ": " + library->binary.error->message);
  }
  finish();
}

mlir::OwningOpRef<mlir::ModuleOp>
ir3::spirv::importKernel(Importer &in, Instruction entryPoint) {
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(in.b.getLoc());
  Program(in, *module).import(entryPoint);
  // Only the verifier sees whether each definition dominates its uses.
  if (in.failed() || mlir::failed(mlir::verify(*module)))
    return nullptr;
  return module;
}
