//===- Draw.h - A graphics pipeline and its draws -------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_DRAW_H
#define IR3_TOOLS_IR3_RUN_VULKAN_DRAW_H

#include "Capture.h"
#include "FixedState.h"
#include "RenderPass.h"

namespace ir3::run::vulkan {

/// Serves all the commands with the pipeline, topology and `positions` of the
/// one that it was made for.
class GraphicsPipeline {
public:
  GraphicsPipeline(Scope &scope, const exec::amber::DrawCommand &command,
                   const Shaders &shaders, const Layout &layout,
                   std::optional<uint32_t> onlyView);

  void draw(Mirrors &mirrors, const exec::amber::DrawCommand &command) const;

private:
  void addVertexInput(Scope &scope, const exec::amber::DrawCommand &command,
                      PipelineParts &parts) const;
  void addColors(PipelineParts &parts) const;

  const exec::amber::Pipeline &pipeline;
  const Shaders &shaders;
  const Layout &layout;
  RenderPass pass;
  std::optional<Capture> capture;
  VkPipeline handle = VK_NULL_HANDLE;
};

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_DRAW_H
