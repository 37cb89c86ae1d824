//===- AmberCommands.cpp - The commands of AmberScript --------------------===//

#include "AmberScript.h"

#include "llvm/ADT/STLExtras.h"

using namespace ir3::exec;
using namespace ir3::exec::amber;

using Action = decltype(Command::action);

/// Colours are written as bytes, whatever the format.
constexpr float colorScale = 255;

bool AmberScriptParser::parseCommand(std::vector<Command> &commands,
                                     bool inRepeat) {
  unsigned line = lex.getLine();
  Action action;
  if (lex.accept("RUN")) {
    action = parseRun();
  } else if (lex.accept("EXPECT")) {
    action = parseExpect();
  } else if (lex.accept("COPY")) {
    action = parseCopy();
  } else if (lex.accept("CLEAR")) {
    action = ClearCommand{parseGraphicsPipeline()};
  } else if (lex.accept("CLEAR_COLOR")) {
    SetClearCommand set{parseGraphicsPipeline()};
    for (float &component : set.color.emplace())
      component = lex.integer("a component", 0, UINT8_MAX) / colorScale;
    action = set;
  } else if (lex.accept("CLEAR_DEPTH")) {
    action = SetClearCommand{parseGraphicsPipeline(), {}, lex.real()};
  } else if (lex.accept("CLEAR_STENCIL")) {
    action = SetClearCommand{
        parseGraphicsPipeline(), {}, {}, lex.integer("a value", 0, UINT8_MAX)};
  } else if (!inRepeat && lex.accept("REPEAT")) {
    action = parseRepeat();
  } else {
    return false;
  }
  commands.push_back({line, std::move(action)});
  return true;
}

Action AmberScriptParser::parseRepeat() {
  RepeatCommand repeat{lex.integer("a count", 1, maxRepeatCount)};
  for (lex.endLine(); lex.inBlock("REPEAT"); lex.endLine())
    if (!parseCommand(repeat.body, /*inRepeat=*/true))
      lex.expected("a command that can be repeated");
  return repeat;
}

const Pipeline *AmberScriptParser::parseGraphicsPipeline() {
  const Pipeline *pipeline = lookUp(pipelines, "pipeline");
  if (pipeline && pipeline->isCompute)
    lex.fail("'" + pipeline->name + "' is not a graphics pipeline");
  return pipeline;
}

Action AmberScriptParser::parseRun() {
  lex.accept("TIMED_EXECUTION");
  const Pipeline *pipeline = lookUp(pipelines, "pipeline");
  if (!pipeline)
    return {};
  if (pipeline->isCompute)
    return parseDispatch(*pipeline);

  enum { Rect, Grid, Array };
  unsigned kind =
      lex.choose("a kind of draw", {"DRAW_RECT", "DRAW_GRID", "DRAW_ARRAY"});
  if (kind != Array)
    lex.expect("POS");
  DrawCommand draw =
      kind == Array ? parseDrawArray(*pipeline)
      : kind == Grid
          ? parseDrawGrid(*pipeline)
          : drawRectangle(*pipeline,
                          parseRectangle("SIZE").fromPixels(*pipeline));
  checkDraw(draw);
  return draw;
}

DrawCommand AmberScriptParser::parseDrawGrid(const Pipeline &pipeline) {
  constexpr uint32_t maxCells = 1024;
  Rectangle area = parseRectangle("SIZE").fromPixels(pipeline);
  lex.expect("CELLS");
  uint32_t columns = lex.integer("a number of columns", 1, maxCells);
  uint32_t rows = lex.integer("a number of rows", 1, maxCells);

  float cellWidth = area.width / columns, cellHeight = area.height / rows;
  std::vector<float> coordinates;
  for (uint32_t row = 0; row < rows; ++row) {
    float top = area.y + cellHeight * row;
    float bottom = area.y + cellHeight * (row + 1);
    for (uint32_t column = 0; column < columns; ++column) {
      float left = area.x + cellWidth * column;
      float right = area.x + cellWidth * (column + 1);
      llvm::append_values(coordinates, right, bottom, left, bottom, left, top);
      llvm::append_values(coordinates, right, bottom, left, top, right, top);
    }
  }
  return drawPositions(pipeline, Topology::TriangleList, coordinates);
}

DrawCommand AmberScriptParser::parseDrawArray(const Pipeline &pipeline) {
  DrawCommand draw{&pipeline};
  DrawRange &range = draw.range;
  lex.expect("AS");
  range.topology = parseTopology();
  while (!lex.atLineEnd()) {
    if (lex.accept("INDEXED"))
      draw.indexed = true;
    else if (lex.accept("START_IDX"))
      range.first = lex.integer("an index");
    else if (lex.accept("COUNT"))
      range.count = lex.integer("a count", 1);
    else if (lex.accept("START_INSTANCE"))
      range.firstInstance = lex.integer("an instance");
    else if (lex.accept("INSTANCE_COUNT"))
      range.instanceCount = lex.integer("a count", 1);
    else
      lex.expected("an option of DRAW_ARRAY");
  }
  if (range.count != 0)
    return draw;

  const Buffer *source = draw.indexed ? pipeline.indices
                         : pipeline.vertexData.empty()
                             ? nullptr
                             : pipeline.vertexData.front().buffer;
  if (!source || source->elements <= range.first)
    lex.fail("the draw has neither a COUNT nor data from START_IDX on");
  else
    range.count = source->elements - range.first;
  return draw;
}

Action AmberScriptParser::parseCopy() {
  const Buffer *from = lookUp(buffers, "buffer");
  lex.expect("TO");
  if (lex.failed())
    return {};
  // Naming the destination is enough to declare it.
  StringRef name = lex.word("the name of a buffer");
  Buffer *&to = buffers[name];
  if (!to)
    to = &addBuffer(name, from->type);
  if (to->elements == 0) {
    to->width = from->width;
    to->height = from->height;
    resize(*to, from->elements);
  }
  if (to == from)
    lex.fail("a buffer cannot be copied to itself");
  return CopyCommand{from, to};
}

Action AmberScriptParser::parseExpect() {
  const Buffer *buffer = lookUp(buffers, "buffer");
  if (!buffer)
    return {};
  if (!lex.accept("IDX")) {
    using Metric = ExpectBuffers::Metric;
    auto metric = Metric(
        lex.choose("IDX or a comparison of buffers",
                   {"EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER"}));
    ExpectBuffers expect{buffer, lookUp(buffers, "buffer"), metric};
    if (metric != Metric::Identical) {
      lex.expect("TOLERANCE");
      expect.tolerance = lex.real();
    }
    return expect;
  }

  ExpectValues expect{buffer, buffer->type, lex.integer("an index")};
  if (lex.atNumber())
    return parseExpectPixels(buffer, expect.offset);
  if (lex.accept("TOLERANCE")) {
    expect.tolerance = parseTolerances().front();
    lex.expect("EQ");
  } else {
    expect.op = CompareOp(
        unsigned(CompareOp::Less) +
        lex.choose("a comparison", {"LT", "EQ", "LE", "GT", "NE", "GE"}));
  }
  expect.values = parseValues(expect.type);
  return expect;
}

Action AmberScriptParser::parseExpectPixels(const Buffer *buffer, uint32_t x) {
  ExpectPixels expect{buffer, x, lex.integer("a row")};
  if (lex.accept("LAYER"))
    expect.layer = lex.integer("a layer");
  lex.expect("SIZE");
  expect.width = lex.integer("a width", 1);
  expect.height = lex.integer("a height", 1);
  expect.color.resize(3 + lex.choose("a comparison", {"EQ_RGB", "EQ_RGBA"}));
  for (float &component : expect.color)
    component = lex.integer("a component", 0, UINT8_MAX) / colorScale;
  if (lex.accept("TOLERANCE"))
    expect.tolerances = parseTolerances();
  return expect;
}
