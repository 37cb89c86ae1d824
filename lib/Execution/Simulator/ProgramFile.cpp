//===- ProgramFile.cpp - Ready-made programs for a script -----------------===//

#include "Execution/Simulator/ProgramFile.h"

#include "Support/Nesting.h"
#include "llvm/ADT/Sequence.h"

using namespace adreno;
using namespace ir3::exec;
using namespace llvm;

namespace ir3::exec {
static bool fromJSON(const json::Value &json, ProgramFile::Run &run,
                     json::Path path) {
  json::ObjectMapper mapper(json, path);
  return mapper && mapper.mapOptional("line", run.line) &&
         mapper.mapOptional("pipeline", run.pipeline) &&
         mapper.map("programs", run.programs);
}
} // namespace ir3::exec

Error ProgramFile::add(const json::Value &json, StringRef name) {
  if (Error error =
          bifrost::isProgram(json)
              ? bifrost::readProgram(json, name)
                    .moveInto(bifrostPrograms.emplace_back())
              : readProgram(json, name).moveInto(programs.emplace_back()))
    return error;
  if (!programs.empty() && !bifrostPrograms.empty())
    return createStringError(name + ": the file has programs for both " +
                             programs[0].gpu + " and " +
                             bifrostPrograms[0].gpu);
  return Error::success();
}

Expected<ProgramFile> ProgramFile::parse(StringRef text, StringRef name) {
  auto fail = [&](const Twine &message) {
    return createStringError(name + ": " + message);
  };
  Expected<json::Value> json = ir3::parseJSON(text);
  if (!json)
    return fail(toString(json.takeError()));

  ProgramFile file;
  file.name = name;
  const json::Object *object = json->getAsObject();
  const json::Array *list =
      object ? object->getArray("programs") : json->getAsArray();
  for (auto [index, element] :
       enumerate(list ? ArrayRef(list->data(), list->size()) : *json)) {
    if (Error error =
            file.add(element, list ? (name + ": program " + Twine(index)).str()
                                   : file.name))
      return error;
  }

  if (const json::Value *runs = object ? object->get("runs") : nullptr) {
    json::Path::Root root("runs");
    if (!fromJSON(*runs, file.runs, root))
      return fail(toString(root.getError()));
  }
  for (const Run &run : file.runs ? *file.runs : std::vector<Run>())
    for (unsigned index : run.programs)
      if (index >= file.size())
        return fail("the run at line " + Twine(run.line) + " names program " +
                    Twine(index) + ", which does not exist");
  return file;
}

Expected<std::vector<unsigned>> ProgramFile::select(StringRef pipeline,
                                                    unsigned line) const {
  if (!runs)
    return std::vector<unsigned>(seq(size()).begin(), seq(size()).end());

  auto found = find_if(*runs, [&](const Run &run) { return run.line == line; });
  if (found == runs->end()) {
    auto usesPipeline = [&](const Run &run) {
      return run.pipeline == pipeline;
    };
    found = find_if(*runs, usesPipeline);
    if (found == runs->end() || any_of(*runs, [&](const Run &run) {
          return usesPipeline(run) && run.programs != found->programs;
        }))
      return createStringError(name + ": no programs for pipeline '" +
                               pipeline + "' at line " + Twine(line));
  }

  return found->programs;
}
