import os

import lit.formats

config.name = "IR3"
config.test_format = lit.formats.ShTest()
config.suffixes = [
    ".amber", ".asm", ".comp", ".frag", ".geom", ".mlir", ".spvasm", ".tesc",
    ".tese", ".test", ".vert", ".vkscript",
]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.ir3_binary_dir, "test")
config.environment["PATH"] = os.pathsep.join([
    os.path.join(config.ir3_binary_dir, "bin"),
    config.llvm_tools_dir,
    config.environment["PATH"],
])
config.substitutions.append(("%{root}", config.ir3_source_dir))
