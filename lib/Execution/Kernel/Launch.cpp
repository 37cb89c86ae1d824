//===- Launch.cpp - Pass a kernel its arguments, and run it ---------------===//
//
// This is all that an OpenCL driver has to do with a `KernelInfo`.
//
//===----------------------------------------------------------------------===//

#include "Execution/Kernel/Case.h"

#include "Support/Unsupported.h"
#include "llvm/Support/Endian.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::kernel;
using namespace llvm;
using Kind = KernelArgument::Kind;
using Triple = std::array<uint32_t, 3>;

/// Neither zero nor a likely number, so that reliance on it shows.
constexpr uint8_t undefinedByte = 0xcd;
constexpr uint32_t printfBytes = 1 << 20;
constexpr uint32_t maxGroups = 1 << 24;
constexpr uint32_t maxInvocations = 1024, usualInvocations = 64;
constexpr uint32_t maxLocalBytes = 32 << 10;

namespace {

class Launch {
public:
  Launch(const Run &run, const KernelInfo &kernel)
      : run(run), kernel(kernel), block(kernel.blockBytes),
        results(run.arguments.size()), localBytes(kernel.localBytes) {}

  Error perform(Executor &executor, raw_ostream &output);

private:
  Expected<Triple> chooseGroups();
  Error pass(const KernelArgument &wanted, unsigned index);
  void passHidden(const KernelArgument &wanted);
  BufferRange upload(ArrayRef<uint8_t> data, size_t size, uint8_t fill);
  void bind(const KernelArgument &wanted, Descriptor descriptor) {
    resources.bindings.push_back(
        {0, wanted.binding, wanted.descriptor, {std::move(descriptor)}});
  }
  template <typename T>
  void write(const KernelArgument &wanted, const T &value) {
    std::memcpy(&block[wanted.offset], &value,
                std::min<size_t>(sizeof(value), wanted.size));
  }

  const Run &run;
  const KernelInfo &kernel;
  Memory memory;
  Resources resources{&memory};
  std::vector<uint8_t> block;
  /// By argument.
  std::vector<BufferRange> results;
  BufferRange printed;
  uint64_t localBytes;
};

} // namespace

static Descriptor describe(const KernelSampler &given) {
  constexpr AddressMode modes[] = {
      AddressMode::ClampToEdge, AddressMode::ClampToEdge,
      AddressMode::ClampToBorder, AddressMode::Repeat,
      AddressMode::MirroredRepeat};
  Sampler sampler{.normalizedCoords = given.normalized};
  sampler.magFilter = sampler.minFilter =
      given.linear ? Filter::Linear : Filter::Nearest;
  sampler.addressModes.fill(modes[unsigned(given.addressing)]);
  return {.sampler = sampler};
}

BufferRange Launch::upload(ArrayRef<uint8_t> data, size_t size, uint8_t fill) {
  BufferRange range = memory.allocate(size);
  llvm::fill(range.bytes, fill);
  copy(data, range.bytes.begin());
  return range;
}

Error Launch::pass(const KernelArgument &wanted, unsigned index) {
  const Argument &given = run.arguments[index];
  if (given.kind != wanted.kind)
    return createStringError("is of the kind '" +
                             getNames(wanted.kind)[unsigned(wanted.kind)] +
                             "'");
  switch (wanted.kind) {
  case Kind::Value:
    if (given.data.size() != wanted.size)
      return createStringError("has " + Twine(wanted.size) + " bytes, not " +
                               Twine(given.data.size()));
    copy(given.data, block.begin() + wanted.offset);
    break;
  case Kind::Buffer:
    results[index] = upload(given.data, given.bytes, undefinedByte);
    write(wanted, results[index].address);
    break;
  case Kind::Local:
    if (wanted.capacity && given.bytes > wanted.capacity)
      return createStringError("was compiled for " + Twine(wanted.capacity) +
                               " bytes");
    if (wanted.capacity)
      break;
    localBytes = alignTo(localBytes, wanted.align);
    write(wanted, uint32_t(localBytes));
    localBytes += given.bytes;
    break;
  case Kind::Image: {
    if (isTexelBuffer(wanted.descriptor) != (given.dim == ImageDim::Buffer))
      return createStringError("is an image of another shape");
    results[index] = upload(given.data, given.bytes, undefinedByte);
    auto [width, height, depth] = given.size;
    ImageLevel level{results[index].bytes.data(), width, height, depth};
    bind(wanted, {.image = ImageView{given.format, given.dim, {level}}});
    break;
  }
  default:
    bind(wanted, describe(given.sampler));
  }
  return Error::success();
}

void Launch::passHidden(const KernelArgument &wanted) {
  switch (wanted.kind) {
  case Kind::GlobalOffset:
    return write(wanted, run.offset);
  case Kind::WorkDimensions:
    return write(wanted, run.dimensions);
  case Kind::ConstantData: {
    BufferRange data =
        upload(kernel.constantData, kernel.constantData.size(), 0);
    for (uint32_t offset : kernel.relocations) {
      uint8_t *pointer = &data.bytes[offset];
      support::endian::write64le(pointer, support::endian::read64le(pointer) +
                                              data.address);
    }
    return write(wanted, data.address);
  }
  case Kind::PrintfBuffer:
    printed = upload({}, 8 + printfBytes, 0);
    support::endian::write32le(&printed.bytes[4], printfBytes);
    return write(wanted, printed.address);
  case Kind::ImageFormat: {
    const Argument &image = run.arguments[wanted.image];
    return write(wanted, std::array{image.channelOrder, image.dataType});
  }
  default:
    return bind(wanted, describe(wanted.sampler));
  }
}

Expected<Triple> Launch::chooseGroups() {
  Triple size = kernel.workgroupSize[0] ? kernel.workgroupSize : run.local;
  if (run.local[0] && run.local != size)
    return createStringError("the kernel was compiled for groups of " +
                             Twine(size[0]) + " x " + Twine(size[1]) + " x " +
                             Twine(size[2]));
  // A kernel that leaves the size open often forgets whom it shares local
  // memory with.
  if (!size[0])
    for (size = {localBytes ? 1 : usualInvocations, 1, 1};
         run.global[0] % size[0];)
      --size[0];
  if (kernel.noGlobalOffset && run.offset != Triple())
    return createStringError("the kernel was compiled for no global offset");

  Triple groups;
  uint64_t numGroups = 1, invocations = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (run.global[axis] % size[axis])
      return createStringError("the local size does not divide the global one");
    groups[axis] = run.global[axis] / size[axis];
    numGroups = SaturatingMultiply<uint64_t>(numGroups, groups[axis]);
    invocations = SaturatingMultiply<uint64_t>(invocations, size[axis]);
    if (numGroups > maxGroups || invocations > maxInvocations ||
        !isUInt<32>(uint64_t(run.offset[axis]) + run.global[axis] - 1))
      return unsupported("a dispatch, or a group, of this size");
  }
  if (!kernel.workgroupSize[0])
    resources.workgroupSize = size;
  return groups;
}

Error Launch::perform(Executor &executor, raw_ostream &output) {
  size_t count = count_if(kernel.arguments, [](const KernelArgument &wanted) {
    return !wanted.isHidden();
  });
  if (count != run.arguments.size())
    return createStringError("the kernel takes " + Twine(count) +
                             " arguments, not " + Twine(run.arguments.size()));
  auto blame = [&](size_t index, Error error) {
    StringRef name = kernel.arguments[index].name;
    return createStringError("argument " + Twine(index) +
                             (name.empty() ? "" : " ('" + name + "')") + " " +
                             toString(std::move(error)));
  };
  for (auto [index, wanted] : enumerate(kernel.arguments)) {
    if (wanted.isHidden())
      passHidden(wanted);
    else if (Error error = pass(wanted, index))
      return blame(index, std::move(error));
  }
  if (localBytes > std::max(maxLocalBytes, kernel.localBytes))
    return unsupported(Twine(localBytes) + " bytes of local memory");
  resources.workgroupBytes = localBytes;
  resources.pushConstants =
      ArrayRef(block).take_front(KernelInfo::maxPushedBytes).vec();
  if (block.size() > KernelInfo::maxPushedBytes)
    bind({}, {upload(block, alignTo(block.size(), 16), 0)});
  sort(resources.bindings, [](const Binding &a, const Binding &b) {
    return a.binding < b.binding;
  });

  Expected<Triple> groups = chooseGroups();
  if (!groups)
    return groups.takeError();
  if (Error error = executor.dispatch(resources, *groups))
    return error;
  if (Error error = printEntries(printed.bytes, memory, output))
    return error;
  for (auto [index, given] : enumerate(run.arguments))
    if (Error error = checkResult(given, results[index].bytes))
      return blame(index, std::move(error));
  return Error::success();
}

Error kernel::launch(const Run &run, const KernelInfo &kernel,
                     Executor &executor, raw_ostream &output) {
  return Launch(run, kernel).perform(executor, output);
}
