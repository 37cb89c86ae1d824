//===- HeatMap.h - Pages that show how often each instruction ran ---------===//

#ifndef IR3_TOOLS_IR3_RUN_HEATMAP_H
#define IR3_TOOLS_IR3_RUN_HEATMAP_H

#include "Engine.h"
#include "Target/Report/Report.h"

#include <deque>

namespace ir3::run {

class HeatMaps {
public:
  /// Starts a page for each shader of a pipeline. The result is the job's
  /// simulator options, with a hook that counts into those pages.
  llvm::Expected<exec::SimulatorOptions> add(const Job &job,
                                             llvm::StringRef pipeline,
                                             llvm::ArrayRef<StageInput> inputs);

  /// Writes PIPELINE.STAGE.html for each shader, creating the folder.
  llvm::Error write(llvm::StringRef folder) const;

private:
  struct Page {
    std::string fileName;
    report::Report report;
  };

  std::string chooseFileName(llvm::StringRef pipeline, Stage stage) const;

  /// The hooks point into this.
  std::deque<Page> pages;
};

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_HEATMAP_H
