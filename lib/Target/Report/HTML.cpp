//===- HTML.cpp - The report as a page ------------------------------------===//
//
// Page.html builds itself from one JSON value, and puts strings only in text
// nodes. With each '<' escaped, nothing in that value can end its element.
//
//===----------------------------------------------------------------------===//

#include "Target/Report/Report.h"

#include "ISA/Assembly.h"

using namespace llvm;
using namespace ir3::report;

static constexpr StringLiteral page =
#include "Page.inc"
    ;

/// A row is its text, and a key that all rows of one source line share.
static json::Array makeRow(StringRef text, const SourceLine &where) {
  return json::Array{
      json::fixUTF8(text),
      where.line ? json::fixUTF8(where.file) + ":" + utostr(where.line) : ""};
}

static json::Array getSourceRows(const Report &report) {
  json::Array rows;
  for (const auto &[file, lines] : report.sources) {
    if (report.sources.size() > 1)
      rows.push_back(makeRow(file, {}));
    for (auto [index, line] : enumerate(lines))
      rows.push_back(makeRow(formatv("{0,4}  {1}", index + 1, line).str(),
                             {file, unsigned(index + 1)}));
  }
  return rows;
}

static json::Value getData(const Report &report) {
  json::Array nir, assembly, remarks, blocks;
  for (const auto &[text, where] : report.nir)
    nir.push_back(makeRow(text, where));
  for (auto [index, word] : enumerate(report.program.code))
    assembly.push_back(makeRow(adreno::disassemble(word, report.gpu.generation),
                               report.getOrigin(index)));
  for (const Remark &remark : report.remarks)
    remarks.push_back(makeRow(remark.message, remark.where));
  for (const adreno::CodeBlock &block : report.analysis.blocks)
    blocks.push_back(
        json::Object{{"begin", block.begin},
                     {"end", block.end},
                     {"successors", json::Array(block.successors)}});

  Report withoutRemarks = report;
  withoutRemarks.remarks.clear();
  return json::Object{{"summary", json::fixUTF8(printText(withoutRemarks))},
                      {"source", getSourceRows(report)},
                      {"nir", std::move(nir)},
                      {"assembly", std::move(assembly)},
                      {"remarks", std::move(remarks)},
                      {"blocks", std::move(blocks)},
                      {"pressure", report.analysis.pressure},
                      {"executed", report.timesExecuted}};
}

std::string ir3::report::printHTML(const Report &report) {
  auto [head, tail] = page.split("{{data}}");
  std::string data = formatv("{0}", getData(report));
  return head.str() + join(split(data, '<'), "\\u003c") + tail.str();
}
