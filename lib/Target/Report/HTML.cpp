//===- HTML.cpp - The report as a page ------------------------------------===//
//
// Page.html builds itself from one JSON value, and puts strings only in text
// nodes. With each '<' escaped, nothing in that value can end its element.
//
//===----------------------------------------------------------------------===//

#include "Costs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3::report;

static constexpr StringLiteral page =
#include "Page.inc"
    ;

namespace {
/// The page knows a source line by its place in this table, where 0 is none.
class LineTable {
public:
  explicit LineTable(const Costs &costs) : costs(costs) {}

  size_t getIndex(const SourceLine &where) {
    if (!where.line)
      return 0;
    auto [entry, isNew] = indices.try_emplace(where, lines.size());
    if (isNew) {
      auto cost = costs.ofLine.find(where);
      lines.push_back(json::Object{
          {"place", json::fixUTF8(where.str())},
          {"number", where.line},
          {"cost", cost == costs.ofLine.end() ? 0 : cost->second}});
    }
    return entry->second;
  }

  json::Object makeRow(StringRef text, const SourceLine &where) {
    return json::Object{{"text", json::fixUTF8(text)},
                        {"line", getIndex(where)}};
  }

  json::Array lines = json::Array{json::Object()};

private:
  const Costs &costs;
  std::map<SourceLine, size_t> indices;
};
} // namespace

static json::Array getCode(const Report &report, const Costs &costs,
                           LineTable &table) {
  json::Array rows;
  for (auto [index, instruction] : enumerate(report.machine.code)) {
    json::Object row = table.makeRow(instruction.text, report.getOrigin(index));
    row["cost"] = costs.ofInstruction[index];
    row["pressure"] = instruction.pressure;
    if (!instruction.heading.empty())
      row["heading"] = json::fixUTF8(StringRef(instruction.heading).trim());
    if (instruction.isSetup)
      row["setup"] = true;
    if (!report.timesExecuted.empty())
      row["executed"] = report.timesExecuted[instruction.issue];
    rows.push_back(std::move(row));
  }
  return rows;
}

static json::Value getData(const Report &report) {
  Costs costs(report);
  LineTable table(costs);
  json::Array source, nir, remarks, findings, blocks;
  for (const auto &[text, where] : report.sources.getRows())
    source.push_back(table.makeRow(text, where));
  for (const auto &[text, where] : report.nir)
    nir.push_back(table.makeRow(text, where));
  for (const Remark &remark : report.remarks)
    remarks.push_back(
        table.makeRow(remark.message + listOtherPlaces(remark), remark.where));
  for (const Finding &finding : costs.getCostliest()) {
    json::Object row = table.makeRow(join(finding.advice, " "), finding.where);
    row["figures"] = summarize(report, costs, finding);
    findings.push_back(std::move(row));
  }
  for (const Block &block : report.machine.blocks)
    blocks.push_back(json::Object{{"begin", block.begin},
                                  {"end", block.end},
                                  {"successors", block.successors}});
  json::Array code = getCode(report, costs, table);
  return json::Object{{"title", json::fixUTF8(getTitle(report))},
                      {"measure", report.machine.measure},
                      {"method", costs.method},
                      {"total", costs.total},
                      {"noLines", explainMissingLines(report)},
                      {"summary", json::fixUTF8(report.machine.sections)},
                      {"peak", report.machine.peak},
                      {"registers", report.machine.registers},
                      {"source", std::move(source)},
                      {"nir", std::move(nir)},
                      {"code", std::move(code)},
                      {"findings", std::move(findings)},
                      {"remarks", std::move(remarks)},
                      {"blocks", std::move(blocks)},
                      {"lines", std::move(table.lines)}};
}

std::string ir3::report::printHTML(const Report &report) {
  auto [head, tail] = page.split("{{data}}");
  std::string data = formatv("{0}", getData(report));
  return head.str() + join(split(data, '<'), "\\u003c") + tail.str();
}
