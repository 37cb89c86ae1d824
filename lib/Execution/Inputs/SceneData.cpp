//===- SceneData.cpp - The contents of a scene's buffers ------------------===//

#include "Execution/Inputs/Scene.h"

#include "llvm/Support/FormatVariadic.h"

using namespace ir3::exec;
using namespace ir3::exec::inputs;
using llvm::formatv;

/// Two triangles that cover the frame and face opposite ways, or one point in
/// its middle. Each corner has a w of its own, so that perspective matters.
static Vec4 getCorner(unsigned vertex, unsigned numVertices, Numbers &numbers) {
  static constexpr std::array<float, 2> corners[] = {{-1, -1}, {1, -1}, {1, 1},
                                                     {-1, -1}, {-1, 1}, {1, 1}};
  auto [x, y] = numVertices == 1 ? std::array<float, 2>() : corners[vertex];
  float w = numbers.next() % 2 ? 1 : 2;
  return {x * w, y * w, numbers.getFloat(Style::Packed) * w, w};
}

static Texel drawTexel(Numbers &numbers, bool isInteger, Style style) {
  Texel texel;
  for (uint32_t &component : texel)
    component = isInteger ? numbers.getInteger(style)
                          : llvm::bit_cast<uint32_t>(numbers.getFloat(style));
  return texel;
}

void Scene::fill(const Input &input, amber::Buffer &buffer,
                 const Trial &trial) const {
  std::vector<uint8_t> &bytes = buffer.initializer;
  bytes.assign(buffer.getSize(), 0);
  Numbers numbers(trial.seed, ~uint64_t(buffer.index));
  if (input.kind == Input::Memory) {
    fillBlock(bytes, subject.reflection, input.block, input.element, trial);
  } else if (input.kind == Input::Texels) {
    const Format &format = *buffer.type.format;
    Style style = format.isDepthOrStencil() ? Style::Packed : trial.imageStyle;
    for (size_t at = 0; at + format.size <= bytes.size(); at += format.size)
      format.encode(&bytes[at], drawTexel(numbers, format.isInteger(), style));
  } else if (input.kind != Input::Result) {
    // An integer among the inputs is nearly always an index.
    Style style = input.isInteger && trial.imageStyle == Style::Packed
                      ? Style::Small
                      : trial.imageStyle;
    for (unsigned vertex = 0; vertex != numVertices; ++vertex) {
      Texel texel =
          input.kind == Input::Corners
              ? llvm::bit_cast<Texel>(getCorner(vertex, numVertices, numbers))
              : drawTexel(numbers, input.isInteger, style);
      std::memcpy(&bytes[vertex * sizeof(texel)], &texel, sizeof(texel));
    }
  }
  if (input.given)
    std::copy_n(input.given->begin(),
                std::min(input.given->size(), bytes.size()), bytes.begin());
}

void Scene::choose(const Trial &trial) {
  for (auto [input, buffer] : llvm::zip_first(inputs, script->buffers))
    fill(input, buffer, trial);
  groups = given.groups.value_or(trial.groups);
  if (auto *dispatch =
          std::get_if<amber::DispatchCommand>(&script->commands.back().action))
    dispatch->groups = groups;
}

std::string Scene::printBuffer(const Input &input, const amber::Buffer &buffer,
                               unsigned bytes) const {
  amber::DataType type = buffer.type;
  std::string text = formatv(input.shape.c_str(), input.name);
  if (input.shape.empty()) {
    type = amber::DataType::get(
        amber::Scalar{amber::Scalar::Unsigned, uint8_t(bytes)});
    text = formatv("BUFFER {0} DATA_TYPE uint{1}", input.name, 8 * bytes);
  }
  uint64_t elements = buffer.getSize() / type.getStride();
  if (input.kind == Input::Result)
    return text +
           (input.shape.empty() ? formatv(" SIZE {0}", elements).str() : "") +
           " FILL 0\n";

  constexpr unsigned perLine = 8;
  text += " DATA";
  for (uint64_t i = 0; i != elements * type.scalars.size(); ++i) {
    const amber::Scalar &scalar = type.getScalar(i);
    amber::Number number =
        scalar.load(&buffer.initializer[type.getElementOffset(i)]);
    text += i % perLine ? " " : "\n  ";
    text += scalar.kind == amber::Scalar::Float
                ? formatv("{0:e9}", number.real).str()
                : scalar.toString(number);
  }
  return text + "\nEND\n";
}

std::string Scene::print(llvm::StringRef expectations,
                         const amber::Buffer *retyped, unsigned bytes) const {
  std::string buffers;
  for (auto [input, buffer] : llvm::zip_first(inputs, script->buffers))
    buffers += printBuffer(input, buffer, &buffer == retyped ? bytes : 4);
  constexpr unsigned perLine = 24;
  std::string hex = "SPIRV-HEX";
  for (auto [i, byte] : llvm::enumerate(subject.module))
    hex += (i % perLine ? " " : "\n") +
           llvm::utohexstr(uint8_t(byte), /*LowerCase=*/true, 2);
  return printAround(hex + "\n", buffers) + expectations.str();
}
