//===- Parser.h - What the parsers of both dialects share -----------------===//

#ifndef IR3_LIB_EXECUTION_AMBER_PARSER_H
#define IR3_LIB_EXECUTION_AMBER_PARSER_H

#include "Execution/Amber/Script.h"
#include "Lexer.h"

namespace ir3::exec::amber {

llvm::Error parseAmberScript(StringRef text, Script &script);
llvm::Error parseVkScript(StringRef text, Script &script);

/// A rectangle in normalized device coordinates.
struct Rectangle {
  float x, y, width, height;

  Rectangle fromPixels(const Pipeline &pipeline) const;
};

class Parser {
protected:
  Parser(StringRef text, Script &script)
      : lex(text, script.fileName), script(script) {}

  /// Each of these also takes Vulkan's name for the value.
  CompareOp parseCompareOp();
  StencilOp parseStencilOp();
  BlendFactor parseBlendFactor();
  BlendOp parseBlendOp();
  PolygonMode parsePolygonMode();
  Topology parseTopology();
  bool parseBoolean();

  Format parseFormat() { return lookUpFormat(lex.word("a format")); }
  Format lookUpFormat(StringRef name);
  Rectangle parseRectangle(StringRef sizeKeyword = "");
  llvm::SmallVector<Tolerance, 4> parseTolerances();
  /// At least one, up to the end of the line.
  std::vector<Number> parseValues(const DataType &type);

  Shader &addShader(StringRef name, std::optional<Stage> stage);
  void makePassthrough(Shader &shader);
  void setHexSource(Shader &shader, StringRef text);
  void attach(Pipeline &pipeline, AttachedShader attached);

  Buffer &addBuffer(const Twine &name, DataType type);
  /// False, and an error, if all the buffers together would be too large.
  bool resize(Buffer &buffer, uint64_t elements);
  /// Stores the `index`th scalar of the initializer, growing the buffer.
  void initialize(Buffer &buffer, uint64_t index, const Number &value);
  /// Replaces any binding with the same number.
  void bind(Pipeline &pipeline, DescriptorBinding binding);
  /// Adds the default colour attachment, and sizes all to the framebuffer.
  void completeAttachments(Pipeline &pipeline);

  /// Two triangles in a strip.
  DrawCommand drawRectangle(const Pipeline &pipeline, Rectangle area);
  DrawCommand drawPositions(const Pipeline &pipeline, Topology topology,
                            llvm::ArrayRef<float> coordinates);
  void checkDraw(const DrawCommand &draw);
  DispatchCommand parseDispatch(const Pipeline &pipeline);

  Lexer lex;
  Script &script;

private:
  /// The bytes that `resize` has counted for each buffer, and their sum.
  std::vector<uint64_t> counted;
  uint64_t totalBytes = 0;
  Buffer *defaultColor = nullptr;
};

} // namespace ir3::exec::amber

#endif // IR3_LIB_EXECUTION_AMBER_PARSER_H
