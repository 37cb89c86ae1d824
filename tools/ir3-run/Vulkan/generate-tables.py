#!/usr/bin/env python3
"""Writes, as calls of macros, what Device.cpp needs of Khronos's registries.

A driver "offers" names: its extensions, its true features and properties, and
its bits for subgroup operations. Each of SPIR-V's capabilities and extensions
is listed with the offers of which any one allows it, or with "core".
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

CORE = {f"VK_VERSION_1_{minor}" for minor in range(4)}
# What a script's fixed functions may need, besides what its shaders do.
WANTED = {
    "VK_EXT_depth_range_unrestricted", "VK_EXT_index_type_uint8",
    "VK_EXT_primitive_topology_list_restart", "VK_EXT_provoking_vertex",
    "VK_EXT_robustness2",
}
# These cannot be enabled along with features that matter more.
SHUNNED = {"VK_EXT_buffer_device_address", "VK_EXT_fragment_density_map"}


def get_names(parent: Element, path: str) -> set[str]:
    return {item.attrib["name"] for item in parent.iterfind(path)}


def get_offer(enable: Element) -> str:
    facts = enable.attrib
    if "version" in facts:
        version = facts["version"].replace("API_", "")
        return "core" if version in CORE else version
    if "property" in facts:
        return facts["member" if facts["value"] == "VK_TRUE" else "value"]
    return facts.get("feature") or facts["extension"]


def get_offers(item: Element) -> str:
    return " ".join(sorted(set(map(get_offer, item))))


def list_spirv(registry: Element, grammar: Path) -> Iterator[str]:
    offers = {item.attrib["name"]: get_offers(item)
              for item in registry.iterfind("spirvcapabilities/*")}
    for kind in json.loads(grammar.read_text())["operand_kinds"]:
        for item in kind["enumerants"] if kind["kind"] == "Capability" else []:
            for name in [item["enumerant"], *item.get("aliases", [])]:
                yield (f'SPIRV_CAPABILITY({item["value"]}, "{name}", '
                       f'"{offers.get(name, "")}")')
    for item in registry.iterfind("spirvextensions/*"):
        yield f'SPIRV_EXTENSION("{item.attrib["name"]}", "{get_offers(item)}")'
    for enable in registry.iterfind("spirvcapabilities/*/enable[@property]"):
        facts = enable.attrib
        if facts["property"].startswith(("VkPhysicalDeviceVulkan11",
                                         "VkPhysicalDeviceVulkan12")):
            yield (f'VULKAN_PROPERTY({facts["property"]}, {facts["member"]}, '
                   f'{facts["value"]}, "{get_offer(enable)}")')


def choose_extensions(registry: Element) -> list[Element]:
    """Those that we have a use for, and that need nothing but Vulkan 1.3."""
    extensions = registry.findall("extensions/extension")
    promoted = {item.attrib["name"] for item in extensions
                if item.get("promotedto") in CORE}
    wanted = WANTED | {
        name for enable in registry.iterfind("./*/*/enable")
        for key in ("extension", "requires")
        for name in enable.get(key, "").split(",")}
    chosen = []
    for item in extensions:
        name = item.attrib["name"]
        needs = item.get("requires") or item.get("depends") or ""
        words = needs.translate(str.maketrans("(),+", "    ")).split()
        if (name in wanted - SHUNNED and item.get("type") == "device"
                and name.startswith(("VK_KHR", "VK_EXT", "VK_GOOGLE"))
                and not item.get("platform")
                and set(words) <= promoted | CORE | {
                    "VK_EXT_shader_atomic_float"}):
            chosen.append(item)
    return chosen


def list_features(registry: Element) -> Iterator[str]:
    structs = {item.attrib["name"]: item for item in
               registry.iterfind("types/type[@category='struct']")}
    owners = {f"VkPhysicalDevice{name}": "" for name in (
        "Features2", "Vulkan11Features", "Vulkan12Features",
        "Vulkan13Features")}
    for extension in choose_extensions(registry):
        name = extension.attrib["name"]
        yield f'VULKAN_EXTENSION("{name}")'
        for struct in sorted(get_names(extension, "require/type")):
            item = structs.get(struct, Element("type"))
            # An alias leads to the structure, unless the core has its members.
            if extension.get("promotedto") not in CORE and item.get("alias"):
                item = structs[item.attrib["alias"]]
            if "VkPhysicalDeviceFeatures2" in item.get("structextends", ""):
                owners.setdefault(item.attrib["name"], name)
    for struct, owner in owners.items():
        tag = structs[struct].findall("member")[0].attrib["values"]
        members = structs[struct.removesuffix("2")].iterfind("member")
        names = " ".join(member.findtext("name", "") for member in members
                         if member.findtext("type") == "VkBool32")
        yield f'VULKAN_FEATURES({struct}, {tag}, "{owner}", "{names}")'


def list_formats(registry: Element) -> Iterator[str]:
    for name in sorted(get_names(registry, "enums[@name='VkFormat']/enum")):
        yield f'VULKAN_FORMAT({name}, "{name.removeprefix("VK_FORMAT_")}")'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="vk.xml")
    parser.add_argument("grammar", type=Path, help="spirv.core.grammar.json")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    registry = parse(args.registry).getroot()
    calls = [*list_spirv(registry, args.grammar), *list_features(registry),
             *list_formats(registry)]
    lines = []
    for macro in sorted({call.partition("(")[0] for call in calls}):
        lines += [f"#ifdef {macro}",
                  *(call for call in calls if call.startswith(f"{macro}(")),
                  f"#undef {macro}", "#endif"]
    args.output.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
