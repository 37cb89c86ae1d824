//===- Scene.h - A script that exercises one shader -------------*- C++ -*-===//
//
// It binds something to all that the shader uses, adds the stages that a draw
// needs, and leaves every result in a buffer. It is an ordinary Amber script,
// so any engine runs it, and a failure can be saved as it is.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_INPUTS_SCENE_H
#define IR3_EXECUTION_INPUTS_SCENE_H

#include "Execution/Amber/Script.h"
#include "Execution/Inputs/Values.h"

namespace ir3::exec::inputs {

/// The shader under test.
struct Subject {
  /// SPIR-V, or MLIR.
  std::string module;
  Reflection reflection;
  std::vector<amber::AttachedShader::Specialization> specializations;
  /// The size that the script requires; 0 for any.
  unsigned subgroupSize = 0;
};

/// What a user gives in place of generated inputs. Bytes replace the start of
/// their buffer.
struct GivenInputs {
  std::vector<uint8_t> pushConstants;
  std::optional<std::array<uint32_t, 3>> groups;
  /// By set and binding.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<uint8_t>> buffers;
};

class Scene {
public:
  /// `name` stands for the script, and for the subject, in messages.
  static llvm::Expected<std::unique_ptr<Scene>>
  create(Subject subject, GivenInputs given, llvm::StringRef name);

  /// The same object after every `choose`, with other contents.
  const amber::Script &getScript() const { return *script; }
  const Reflection &getReflection() const { return subject.reflection; }

  void choose(const Trial &trial);

  /// The script as it now stands. `expectations` ends it. A buffer of plain
  /// words that they name, `retyped`, is written in integers of `bytes`
  /// instead.
  std::string print(llvm::StringRef expectations,
                    const amber::Buffer *retyped = nullptr,
                    unsigned bytes = 4) const;

private:
  /// A buffer of the script, and how it is filled.
  struct Input {
    enum Kind : uint8_t { Memory, Texels, Attribute, Corners, Result };

    Kind kind;
    std::string name;
    /// Its declaration; empty for plain words.
    std::string shape;
    uint64_t words = 0;
    unsigned block = 0, element = 0;
    bool isInteger = false;
    const std::vector<uint8_t> *given = nullptr;
  };

  Scene(Subject subject, GivenInputs given)
      : subject(std::move(subject)), given(std::move(given)) {}

  llvm::Error build(llvm::StringRef name);
  llvm::Error addMemory(const std::string &name, unsigned block,
                        unsigned element, const std::vector<uint8_t> *bytes);
  llvm::Error addResource(const Resource &resource);
  void addAttribute(Input::Kind kind, unsigned location, Slot::Kind type);
  void addAttachments();
  llvm::Error addDraw();
  void addShader(Stage stage, const std::string &assembly);
  void fill(const Input &input, amber::Buffer &buffer,
            const Trial &trial) const;
  std::string printBuffer(const Input &input, const amber::Buffer &buffer,
                          unsigned bytes) const;
  std::string printAround(llvm::StringRef subjectText,
                          llvm::StringRef buffers) const;

  Subject subject;
  GivenInputs given;
  std::vector<Input> inputs;
  /// The parts of the script's text.
  std::string shaders, declarations, pipeline, draw;
  unsigned numVertices = 0;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::unique_ptr<amber::Script> script;
};

} // namespace ir3::exec::inputs

#endif // IR3_EXECUTION_INPUTS_SCENE_H
