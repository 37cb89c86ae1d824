import glob
import os
import shutil
import sys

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
config.substitutions.extend([
    ("%{build}", config.ir3_binary_dir),
    ("%{chromium}",
     "chromium --headless --disable-gpu --disable-quic --no-first-run "
     "--disable-background-networking --disable-component-update --disable-sync"
     + (" --no-sandbox" if os.geteuid() == 0 else "")),
    ("%{cxx}", config.cxx_compiler),
    # lavapipe's own leaks can be told from ours only while it is loaded.
    ("%{keep-driver}", "env LD_PRELOAD=libvulkan_lvp.so LSAN_OPTIONS="
     "print_suppressions=0:suppressions=%{inputs}/lavapipe.supp"
     if "-fsanitize=address" in config.linker_flags else ""),
    ("%{inputs}", os.path.join(config.test_source_root, "Inputs")),
    ("%{mlir-include}", config.mlir_include_dir),
    ("%{patterns}",
     os.path.join(config.ir3_binary_dir, "test", "PatternPlugin.so")),
    ("%{plugin}", os.path.join(config.ir3_binary_dir, "test", "TestPlugin.so")),
    ("%{python}", sys.executable),
    ("%{saxpy}", os.path.join(config.ir3_source_dir,
                              "examples", "shaders", "saxpy.comp")),
])
# For the tests that build projects against the installed package.
config.environment.update(CC=config.c_compiler, CXX=config.cxx_compiler,
                          LDFLAGS=config.linker_flags, MLIR_DIR=config.mlir_dir)

for feature, present in [
    ("plugins", config.ir3_plugins),
    ("install", config.ir3_install),
    ("llvm", config.ir3_llvm),
    ("prover", config.ir3_prover),
    ("chromium", shutil.which("chromium")),
    ("lavapipe", config.ir3_vulkan
     and glob.glob("/usr/share/vulkan/icd.d/lvp_icd*")),
    ("layer", config.ir3_layer),
    ("validation",
     glob.glob("/usr/share/vulkan/explicit_layer.d/*validation*")),
    ("dpkg", shutil.which("dpkg-shlibdeps")),
    ("git", os.path.exists(os.path.join(config.ir3_source_dir, ".git"))),
]:
    if present:
        config.available_features.add(feature)
