"""The build fails on a dependency that points up, or from a plugin into the core."""

import subprocess

import pytest
from harness import ROOT

PROJECT = {
    "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.25)
project(sample LANGUAGES NONE)
include({ROOT}/cmake/Layers.cmake)
odh_add_folders(core/* plugins/*)
include({ROOT}/cmake/CheckLayers.cmake)
""",
    "core/store/CMakeLists.txt": "add_custom_target(odh_store)\n",
    "core/store/table.cc": '#include "base/fd.h"\n#include "store/table.h"\n',
    "plugins/sandbox/CMakeLists.txt": "add_custom_target(jail)\n",
    "plugins/sandbox/jail.cc": '#include <odh/plugin.h>\n#include "common/tool.h"\n',
}


def build(folder, additions):
    for name in PROJECT | additions:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(PROJECT.get(name, "") + additions.get(name, ""))
    script = "cmake -S . -B build -G Ninja 2>&1 && cmake --build build 2>&1"
    result = subprocess.run(script, shell=True, cwd=folder, stdout=subprocess.PIPE, text=True)
    return result.returncode, " ".join(result.stdout.split())


def link(target, layer):
    return f"set_property(TARGET {target} PROPERTY LINK_LIBRARIES odh_{layer})"


def test_dependencies_that_point_down_build(tmp_path):
    status, output = build(tmp_path, {"core/store/CMakeLists.txt": link("odh_store", "base")})
    assert status == 0 and "Checking the layers" in output, output


@pytest.mark.parametrize(
    "file, text, message",
    [
        ("core/store/table.cc", '#include "api/routes.h"', "Dependencies point down"),
        ("core/store/windows/lock.h", " #  include <runs/run.h>", "Dependencies point down"),
        ("core/store/table.cc", '#include "../cli/app.h"', "Dependencies point down"),
        ("core/store/CMakeLists.txt", link("odh_store", "runs"), "odh_store links core/runs"),
        ("core/new/CMakeLists.txt", "", "core/new has no place among the layers"),
        ("plugins/sandbox/jail.cc", '#include "base/fd.h"', "Plugins see only the SDK"),
        ("plugins/sandbox/jail.cc", '#include "../../core/base/fd.h"', "Plugins see only the SDK"),
        ("sdk/include/odh/plugin.hpp", '#include "core/base/fd.h"', "Plugins see only the SDK"),
        ("plugins/sandbox/CMakeLists.txt", link("jail", "base"), "jail links core/base"),
    ],
)
def test_any_other_fails_the_build(tmp_path, file, text, message):
    status, output = build(tmp_path, {file: text})
    assert status != 0 and message in output, output
