//===- AmberScript.h - The parser of AmberScript --------------------------===//

#ifndef IR3_LIB_EXECUTION_AMBER_AMBERSCRIPT_H
#define IR3_LIB_EXECUTION_AMBER_AMBERSCRIPT_H

#include "Parser.h"

#include "llvm/ADT/StringMap.h"

namespace ir3::exec::amber {

class AmberScriptParser : Parser {
public:
  AmberScriptParser(StringRef text, Script &script)
      : Parser(text, script), text(text) {}

  llvm::Error parse();

private:
  /// A type in both layouts, since a buffer picks one after naming the type.
  using LaidOut = std::array<DataType, 2>;

  /// Reads a name and returns what it stands for, or null after an error.
  template <typename T>
  T lookUp(const llvm::StringMap<T> &names, StringRef kind) {
    StringRef name = lex.word("the name of a " + kind);
    T found = names.lookup(name);
    if (!found)
      lex.fail("no " + kind + " is named '" + name + "'");
    return found;
  }

  template <typename T>
  StringRef parseNewName(const llvm::StringMap<T> &names, StringRef kind) {
    StringRef name = lex.word("a name for the " + kind);
    if (names.contains(name))
      lex.fail("there is already a " + kind + " named '" + name + "'");
    return name;
  }

  // AmberDeclarations.cpp
  void parseStatement();
  void parseAddressComments();
  StringRef parseTextBlock(StringRef block);
  std::string parseFileName();
  std::string load(llvm::Expected<std::string> contents);
  std::optional<Stage> parseStage();
  void parseShader();
  LaidOut parseType();
  std::optional<Scalar> lookUpScalar(StringRef name);
  void parseStruct();
  void parseBuffer();
  void parseInitializer(Buffer &buffer);
  void parseData(Lexer &source, Buffer &buffer, bool untilEnd);
  void parseDataFile(Buffer &buffer);
  void parseSampler();

  // AmberPipeline.cpp
  void parsePipeline(bool derived);
  void parsePipelineItem(Pipeline &pipeline);
  void parseAttach(Pipeline &pipeline);
  AttachedShader *parseAttachedShader(Pipeline &pipeline);
  void parseSubgroup(Pipeline &pipeline);
  void parseBind(Pipeline &pipeline);
  bool parseAttachment(Pipeline &pipeline, Buffer &buffer);
  bool parseRecording(Pipeline &pipeline, const Buffer &buffer);
  void parseDescriptorOptions(Pipeline &pipeline, DescriptorBinding binding);
  void parseVertexData(Pipeline &pipeline);
  void parseIndexData(Pipeline &pipeline);
  void parseViewport(GraphicsState &state);
  void parseDepth(DepthState &depth);
  void parseStencil(GraphicsState &state);
  void parseBlend(GraphicsState &state);

  // AmberCommands.cpp
  using Action = decltype(Command::action);
  /// False if the line holds no command.
  bool parseCommand(std::vector<Command> &commands, bool inRepeat = false);
  Action parseRun();
  DrawCommand parseDrawGrid(const Pipeline &pipeline);
  DrawCommand parseDrawArray(const Pipeline &pipeline);
  const Pipeline *parseGraphicsPipeline();
  Action parseCopy();
  Action parseExpect();
  Action parseExpectPixels(const Buffer *buffer, uint32_t x);
  Action parseRepeat();

  StringRef text;
  llvm::StringMap<const Shader *> shaders;
  llvm::StringMap<Buffer *> buffers;
  llvm::StringMap<const Pipeline *> pipelines;
  llvm::StringMap<std::optional<Sampler>> samplers;
  llvm::StringMap<LaidOut> structs;
  /// The text and first line of each VIRTUAL_FILE.
  llvm::StringMap<std::optional<std::pair<StringRef, unsigned>>> virtualFiles;
};

} // namespace ir3::exec::amber

#endif // IR3_LIB_EXECUTION_AMBER_AMBERSCRIPT_H
