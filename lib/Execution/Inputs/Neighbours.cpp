//===- Neighbours.cpp - The stages around the one under test --------------===//

#include "Neighbours.h"

#include "Execution/Device/StageIO.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ir3::exec;
using inputs::Reflection;
using inputs::Slot;
using llvm::formatv;
using llvm::StringRef;
using nir::Builtin;
using std::string;

namespace {

/// A variable of the interface: `count` consecutive components of a location,
/// or a built-in.
struct Variable {
  string name;
  Slot::Kind kind = Slot::Float;
  unsigned count = 4;
  /// Its decorations, without the id.
  std::vector<string> decorations;
  bool isArray = false, isPerPatch = false;
  unsigned location = 0, component = 0;
  /// How many of its components mean something.
  unsigned used = count;
};

/// Collects the sections of a module, declaring types and constants on demand.
class Writer {
public:
  explicit Writer(StringRef capability) { require(capability); }

  void require(StringRef capability) {
    if (declared.insert(capability).second)
      capabilities += formatv("OpCapability {0}\n", capability);
  }
  void mode(const string &text) {
    modes += "OpExecutionMode %main " + text + "\n";
  }
  void decorate(const string &id, const string &text) {
    decorations += formatv("OpDecorate {0} {1}\n", id, text);
  }
  string declare(const string &name, const string &definition) {
    if (declared.insert(name).second)
      globals += formatv("%{0} = {1}\n", name, definition);
    return "%" + name;
  }

  string scalar(Slot::Kind kind) {
    return kind == Slot::Float    ? declare("float", "OpTypeFloat 32")
           : kind == Slot::Signed ? declare("int", "OpTypeInt 32 1")
                                  : declare("uint", "OpTypeInt 32 0");
  }
  string constant(unsigned value, Slot::Kind kind = Slot::Signed) {
    string type = scalar(kind);
    return declare(formatv("{0}_{1}", type.substr(1), value),
                   formatv("OpConstant {0} {1}", type, value));
  }
  string vector(Slot::Kind kind, unsigned count) {
    string type = scalar(kind);
    return count == 1 ? type
                      : declare(formatv("{0}x{1}", type.substr(1), count),
                                formatv("OpTypeVector {0} {1}", type, count));
  }
  string array(const string &element, unsigned count) {
    return declare(formatv("{0}_array{1}", element.substr(1), count),
                   formatv("OpTypeArray {0} {1}", element, constant(count)));
  }
  string pointer(StringRef storage, const string &type) {
    return declare(formatv("{0}_{1}", storage, type.substr(1)),
                   formatv("OpTypePointer {0} {1}", storage, type));
  }

  /// The address of one component. `vertices` is the length of the array that
  /// holds the variable, and `vertex` the index into it; 0 if there is none.
  string address(StringRef storage, const Variable &variable,
                 unsigned component, unsigned vertices = 0,
                 const string &vertex = "") {
    string name =
        formatv("{0}_{1}", storage == "Input" ? "in" : "out", variable.name);
    string id = "%" + name;
    if (!declared.contains(name)) {
      string type = variable.isArray
                        ? array(scalar(variable.kind), variable.count)
                        : vector(variable.kind, variable.count);
      declare(name,
              formatv("OpVariable {0} {1}",
                      pointer(storage, vertices ? array(type, vertices) : type),
                      storage));
      interface += " " + id;
      for (const string &decoration : variable.decorations)
        decorate(id, decoration);
      if (variable.isPerPatch)
        decorate(id, "Patch");
    }
    string indices = vertices ? " " + vertex : "";
    if (variable.isArray || variable.count > 1)
      indices += " " + constant(component);
    return indices.empty()
               ? id
               : op("OpAccessChain", pointer(storage, scalar(variable.kind)),
                    id + indices);
  }
  string load(const Variable &variable, unsigned component,
              unsigned vertices = 0, const string &vertex = "") {
    string from = address("Input", variable, component, vertices, vertex);
    return op("OpLoad", scalar(variable.kind), from);
  }
  void store(const string &address, const string &value) {
    body += formatv("OpStore {0} {1}\n", address, value);
  }
  string op(StringRef opcode, const string &type, const string &operands) {
    string id = formatv("%{0}", ++numValues);
    body += formatv("{0} = {1} {2} {3}\n", id, opcode, type, operands);
    return id;
  }

  string finish(StringRef model) {
    string type =
        declare("function", "OpTypeFunction " + declare("void", "OpTypeVoid"));
    return formatv(
        "{0}OpMemoryModel Logical GLSL450\nOpEntryPoint {1} %main \"main\"{2}\n"
        "{3}{4}{5}%main = OpFunction %void None {6}\n%start = OpLabel\n"
        "{7}OpReturn\nOpFunctionEnd\n",
        capabilities, model, interface, modes, decorations, globals, type,
        body);
  }

  string decorations, body;

private:
  string capabilities, interface, modes, globals;
  llvm::StringSet<> declared;
  unsigned numValues = 0;
};

} // namespace

/// The longest patch, and so the length of a tessellation stage's inputs.
static constexpr unsigned anyPatch = 32;

static Variable makeBuiltin(StringRef name, unsigned count,
                            Slot::Kind kind = Slot::Float, bool isArray = false,
                            bool isPerPatch = false) {
  return {name.str(), kind,      count, {("BuiltIn " + name).str()},
          isArray,    isPerPatch};
}

static Variable makeLocated(unsigned location, Slot::Kind kind,
                            unsigned component = 0, unsigned count = 4) {
  Variable variable{formatv("{0}_{1}", location, component),
                    kind,
                    count,
                    {formatv("Location {0}", location)}};
  variable.location = location;
  variable.component = component;
  if (component)
    variable.decorations.push_back(formatv("Component {0}", component));
  return variable;
}

/// A variable for each run of components of one kind, and for each built-in of
/// a vertex.
static std::vector<Variable> listVariables(Writer &writer,
                                           const inputs::Interface &interface,
                                           const nir::ShaderInfo &info) {
  std::vector<Variable> all;
  for (const auto &[location, slot] : interface.slots)
    for (unsigned first = 0, end; first != 4; first = end) {
      for (end = first + 1;
           end != 4 && slot.components[end] == slot.components[first];)
        ++end;
      if (slot.components[first])
        all.emplace_back(makeLocated(location, slot.components[first], first,
                                     end - first))
            .isPerPatch = slot.isPerPatch;
    }
  if (interface.builtins.contains(Builtin::Position))
    all.push_back(makeBuiltin("Position", 4));
  if (interface.builtins.contains(Builtin::PointSize))
    all.push_back(makeBuiltin("PointSize", 1));
  for (auto [name, count] : {std::pair{"ClipDistance", info.clipDistances},
                             {"CullDistance", info.cullDistances}})
    if (count) {
      writer.require(name);
      all.push_back(makeBuiltin(name, count, Slot::Float, /*isArray=*/true));
    }
  return all;
}

static bool isBuiltin(const Variable &variable) {
  return llvm::isAlpha(variable.name.front());
}

std::optional<inputs::Attributes>
inputs::chooseAttributes(const Reflection &tested) {
  Attributes attributes;
  for (const auto &[location, slot] : tested.inputs.slots)
    attributes.passed[location] = slot.getKind();
  while (attributes.passed.contains(attributes.position))
    ++attributes.position;
  if (attributes.position == maxVertexAttributes)
    return std::nullopt;
  return attributes;
}

string inputs::makeVertexShader(const Reflection &tested,
                                const Attributes &attributes,
                                unsigned pointSize) {
  Writer w("Shader");
  Interface wanted = tested.inputs;
  wanted.builtins[Builtin::Position] = 4;
  if (pointSize)
    wanted.builtins[Builtin::PointSize] = 1;
  Variable position = makeLocated(attributes.position, Slot::Float);
  for (Variable &output : listVariables(w, wanted, tested.info)) {
    output.isPerPatch = false;
    for (unsigned i = 0; i != output.count; ++i) {
      string value;
      if (!isBuiltin(output)) {
        Slot::Kind kind = attributes.passed.at(output.location);
        value =
            w.load(makeLocated(output.location, kind), output.component + i);
        if (kind != output.kind)
          value = w.op("OpBitcast", w.scalar(output.kind), value);
      } else if (output.name == "Position") {
        value = w.load(position, i);
      } else if (output.name == "PointSize" && pointSize) {
        value = w.constant(pointSize, Slot::Float);
      } else {
        // Before a fragment shader z and w are positive, so nothing is clipped.
        value = w.load(position, 2 + i % 2);
      }
      w.store(w.address("Output", output, i), value);
    }
  }
  return w.finish("Vertex");
}

/// Declares what `other`, the other tessellation stage, leaves open. Returns
/// the domain.
static ir3::TessDomain completeModes(Writer &w, const nir::ShaderInfo &other,
                                     bool wantsQuads) {
  using ir3::TessDomain;
  TessDomain domain = other.getTessDomain();
  if (domain == TessDomain::None)
    domain = wantsQuads ? TessDomain::Quads : TessDomain::Triangles;
  w.mode(domain == TessDomain::Quads      ? "Quads"
         : domain == TessDomain::Isolines ? "Isolines"
                                          : "Triangles");
  if (other.spacing == nir::TessSpacing::None)
    w.mode("SpacingEqual");
  if (other.winding == nir::Winding::None)
    w.mode("VertexOrderCcw");
  return domain;
}

static Variable makeLevels(bool isOuter) {
  return makeBuiltin(isOuter ? "TessLevelOuter" : "TessLevelInner",
                     isOuter ? 4 : 2, Slot::Float, /*isArray=*/true,
                     /*isPerPatch=*/true);
}

string inputs::makeControlShader(const Reflection &tested, unsigned vertices) {
  Writer w("Tessellation");
  w.mode(formatv("OutputVertices {0}", vertices));
  completeModes(w, tested.info, /*wantsQuads=*/false);
  std::vector<Variable> variables =
      listVariables(w, tested.inputs, tested.info);
  string own = w.load(makeBuiltin("InvocationId", 1, Slot::Signed), 0);
  for (const Variable &variable : variables)
    for (unsigned i = 0; i != variable.count && !variable.isPerPatch; ++i) {
      string value = w.load(variable, i, anyPatch, own);
      w.store(w.address("Output", variable, i, vertices, own), value);
    }

  // One invocation writes what belongs to the patch.
  string isFirst = w.op("OpIEqual", w.declare("bool", "OpTypeBool"),
                        own + " " + w.constant(0));
  w.body += formatv("OpSelectionMerge %end None\nOpBranchConditional {0} "
                    "%first %end\n%first = OpLabel\n",
                    isFirst);
  for (const Variable &variable : variables)
    for (unsigned i = 0; i != variable.count && variable.isPerPatch; ++i) {
      Variable input = variable;
      input.isPerPatch = false;
      string value = w.load(input, i, anyPatch, own);
      w.store(w.address("Output", variable, i), value);
    }
  // Uneven, so that u and v are not alike, and such that no segment is
  // fractional.
  std::array levels = tested.info.spacing == nir::TessSpacing::FractionalOdd
                          ? std::array{3, 5, 1, 3, 3, 5}
                          : std::array{2, 4, 2, 2, 2, 4};
  for (auto [i, level] : llvm::enumerate(levels))
    w.store(w.address("Output", makeLevels(i < 4), i % 4),
            w.constant(level, Slot::Float));
  w.body += "OpBranch %end\n%end = OpLabel\n";
  return w.finish("TessellationControl");
}

string inputs::makeEvaluationShader(const Reflection &tested, unsigned binding,
                                    unsigned &words) {
  Writer w("Tessellation");
  auto reached = [&](Builtin builtin) {
    auto found = tested.outputs.builtins.find(builtin);
    return found == tested.outputs.builtins.end() ? 0 : found->second;
  };
  using ir3::TessDomain;
  TessDomain domain = completeModes(w, tested.info,
                                    reached(Builtin::TessLevelOuter) == 4 &&
                                        reached(Builtin::TessLevelInner) == 2);
  unsigned vertices = std::max(tested.info.outputVertices, 1U);
  if (!tested.info.outputVertices)
    w.mode("OutputVertices 1");
  std::vector<Variable> variables =
      listVariables(w, tested.outputs, tested.info);
  // Hardware keeps only the levels that the domain has.
  unsigned numInner =
      domain == TessDomain::Quads ? 2 : domain == TessDomain::Triangles;
  variables.emplace_back(makeLevels(true)).used = numInner + 2;
  variables.emplace_back(makeLevels(false)).used = numInner;
  words = 0;
  for (const Variable &variable : variables)
    words += variable.used * (variable.isPerPatch ? 1 : vertices);

  // One view of the buffer for each kind, so that floats are compared as
  // floats.
  auto getBuffer = [&](Slot::Kind kind) {
    string type = w.scalar(kind), name = "results_" + type.substr(1);
    if (!StringRef(w.decorations).contains("%" + name + " ")) {
      w.decorate(w.declare(name + "_array", "OpTypeRuntimeArray " + type),
                 "ArrayStride 4");
      w.decorate(w.declare(name + "_block", "OpTypeStruct %" + name + "_array"),
                 "BufferBlock");
      w.decorations += "OpMemberDecorate %" + name + "_block 0 Offset 0\n";
      w.declare(name, "OpVariable " +
                          w.pointer("Uniform", "%" + name + "_block") +
                          " Uniform");
      w.decorate("%" + name, "DescriptorSet 0");
      w.decorate("%" + name, formatv("Binding {0}", binding));
    }
    return "%" + name;
  };

  // Every domain has the corner u = v = 0, whose invocation does the storing.
  Variable coordinate = makeBuiltin("TessCoord", 3);
  string u = w.load(coordinate, 0), v = w.load(coordinate, 1);
  string boolean = w.declare("bool", "OpTypeBool"),
         zero = w.constant(0, Slot::Float);
  u = w.op("OpFOrdEqual", boolean, u + " " + zero);
  v = w.op("OpFOrdEqual", boolean, v + " " + zero);
  string isCorner = w.op("OpLogicalAnd", boolean, u + " " + v);
  w.body += formatv("OpSelectionMerge %end None\nOpBranchConditional {0} "
                    "%corner %end\n%corner = OpLabel\n",
                    isCorner);
  string integer = w.scalar(Slot::Signed);
  string patch = w.load(makeBuiltin("PrimitiveId", 1, Slot::Signed), 0);
  string start = w.op("OpIMul", integer, patch + " " + w.constant(words));
  unsigned next = 0;
  for (const Variable &variable : variables)
    for (unsigned vertex = 0; vertex != (variable.isPerPatch ? 1 : vertices);
         ++vertex)
      for (unsigned i = 0; i != variable.used; ++i) {
        string value = w.load(variable, i, variable.isPerPatch ? 0 : anyPatch,
                              w.constant(vertex));
        string index =
            w.op("OpIAdd", integer, start + " " + w.constant(next++));
        string buffer = getBuffer(variable.kind), first = w.constant(0);
        w.store(w.op("OpAccessChain",
                     w.pointer("Uniform", w.scalar(variable.kind)),
                     formatv("{0} {1} {2}", buffer, first, index)),
                value);
      }
  w.body += "OpBranch %end\n%end = OpLabel\n";
  // All of it lies outside the viewport.
  for (unsigned i = 0; i != 4; ++i)
    w.store(w.address("Output", makeBuiltin("Position", 4), i),
            w.constant(i == 3 ? 1 : 2, Slot::Float));
  return w.finish("TessellationEvaluation");
}
