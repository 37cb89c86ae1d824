//===- CompiledProgram.cpp - An Adreno program as a CompiledShader --------===//

#include "Adreno.h"

#include "Compiler/Listing.h"
#include "ISA/Check.h"
#include "ISA/Encoding.h"
#include "Target/Computerator/Computerator.h"
#include "Target/Turnip/Turnip.h"

#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ir3;
using adreno::Program;

ArrayRef<Column> AdrenoBackend::getColumns() const {
  static constexpr Column columns[] = {
      {"instrs"},
      {"nops"},
      {"movs"},
      {"covs"},
      {"full_regs"},
      {"half_regs"},
      {.name = "max_waves", .moreIsBetter = true},
      {"ss"},
      {"sy"},
      {"sstall"},
      {"systall"},
      {"stp"},
      {"ldp"},
      {"code_bytes"},
      {"preamble_instrs"},
      {.name = "code_words", .isDetail = true},
      {.name = "loops", .isDetail = true},
      {.name = "constlen", .isDetail = true},
      {.name = "threadsize", .moreIsBetter = true, .isDetail = true},
      {.name = "pvtmem_bytes", .isDetail = true},
      {.name = "shared_bytes", .isDetail = true},
      {.name = "binning_instrs", .isDetail = true}};
  return columns;
}

namespace {
class CompiledProgram : public CompiledShader {
public:
  CompiledProgram(Program given, const adreno::GPU &gpu, Reader reader)
      : program(std::move(given)), gpu(gpu), reader(reader) {
    raw_string_ostream os(bytes);
    adreno::writeWords(os, program.code);
    if (program.binning)
      binning = wrapProgram(*program.binning, gpu, reader);
  }

  StringRef getGPU() const override { return program.gpu; }
  Stage getStage() const override { return program.info.stage; }
  StringRef getBytes() const override { return bytes; }
  const CompiledShader *getBinning() const override { return binning.get(); }
  const Program *getProgram() const override { return &program; }
  Error check() const override { return checkProgram(program, gpu); }
  json::Value toJSON() const override { return adreno::toJSON(program); }

  json::Value toStoredJSON() const override {
    json::Value json = toJSON();
    if (reader == Reader::Computerator)
      (*json.getAsObject())["computerator"] = true;
    if (reader >= Reader::Turnip)
      (*json.getAsObject())["turnipTakesConstlen"] =
          reader == Reader::TurnipWithConstlen;
    return json;
  }

  Expected<std::string> getListing(StringRef title) const override {
    if (reader >= Reader::Turnip)
      return printTurnipOverride(program, gpu,
                                 reader == Reader::TurnipWithConstlen) +
             getSummary(program, title);
    if (reader == Reader::Computerator)
      return printComputerator(program, gpu) + getSummary(program, title);
    return ir3::getListing(program, title);
  }

  std::vector<NamedCount> getStatistics() const override {
    const adreno::ProgramInfo &info = program.info;
    std::vector<NamedCount> all = {{"constlen", info.consts.constlen},
                                   {"threadsize", info.waveSize},
                                   {"pvtmem_bytes", info.privateBytes},
                                   {"shared_bytes", info.compute.sharedBytes},
                                   {"binning_instrs"}};
    if (program.binning)
      all.back().value = program.binning->stats.instrs;
    for (const adreno::StatsColumn &column : adreno::statsColumns())
      all.push_back({column.name, program.stats.*column.member});
    return all;
  }

private:
  Program program;
  adreno::GPU gpu;
  Reader reader;
  std::string bytes;
  CompiledPtr binning;
};
} // namespace

CompiledPtr ir3::wrapProgram(Program program, const adreno::GPU &gpu,
                             Reader reader) {
  return std::make_shared<CompiledProgram>(std::move(program), gpu, reader);
}
