"""The lit configuration. docs/contributing.md lists the substitutions and features."""

import os
import platform
import resource
import shlex
import shutil
import site
import subprocess
import sys

from lit.TestingConfig import SubstituteCaptures

config, lit_config = globals()["config"], globals()["lit_config"]

harness = os.path.join(config.source_dir, "test", "harness")
site.addsitedir(harness)
from isolated_test import IsolatedTest  # noqa: E402

config.name = "CtxSan"
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")
config.test_format = IsolatedTest(lit_config.params.get("timeout", "300"))

clang = os.path.join(config.llvm_bindir, "clang")
tools = [os.path.join(config.build_dir, "bin"), config.llvm_bindir, config.filecheck_dir]
config.environment["PATH"] = os.pathsep.join([*tools, config.environment["PATH"]])
config.environment["PYTHONPATH"] = harness
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# With -Dcross=aarch64, tests build their programs for that processor and run them under QEMU.
cross = lit_config.params.get("cross")
if cross:
    config.name += "-" + cross
    config.environment["CTXSAN_TEST_CROSS"] = cross


def compiler(path):
    """A compiler as one word, which scripts can pass on."""
    if not cross:
        return path
    script = os.path.join(config.test_exec_root, cross, path.strip("/").replace("/", "-"))
    command = shlex.join(["bash", os.path.join(harness, "cross.sh"), path])
    os.makedirs(os.path.dirname(script), exist_ok=True)
    with open(script, "w", encoding="utf-8") as file:
        file.write(f'#!/bin/sh\nexec {command} "$@"\n')
    os.chmod(script, 0o755)
    return script


def substitute(name, *words):
    config.substitutions.append((name + r"\b", shlex.join(words)))


# These come first, since they expand to other substitutions.
both = "bash " + shlex.quote(os.path.join(harness, "both.sh"))
config.substitutions += [
    (r"%build_both\b", both + " build %clang %clang_ctx"),
    (r"%buildxx_both\b", both + " build %clangxx %clangxx_ctx"),
    (r"%run_both\b", "%run " + both + " run"),
    (r"%dead_stores\b", "%rows %t.prof dead-store --labels %s"),
    (r"%check\b", "FileCheck %s --match-full-lines"),
]
substitute("%clang_ctx", compiler(config.compilers_dir + "/clang"), "-fsanitize=ctx")
substitute("%clangxx_ctx", compiler(config.compilers_dir + "/clang++"), "-fsanitize=ctx")
substitute("%clangxx", compiler(clang + "++"))
substitute("%clang", compiler(clang))
substitute("%compilers", config.compilers_dir)
substitute("%plugin", config.plugin)
substitute("%prefix", config.build_dir)
substitute("%checkout", config.source_dir)
substitute("%llvm_major", config.llvm_major)
substitute("%cmake", config.cmake)
substitute("%python", sys.executable)
substitute("%rows", sys.executable, os.path.join(harness, "rows.py"))
run = "env CTXSAN_OPTIONS=output=%t.prof:top=0"
config.substitutions.append((r"%run_with\(([^)]*)\)", SubstituteCaptures(run + r":\1")))
config.substitutions.append((r"%run\b", run))


def links(*flags):
    command = [clang, "-x", "c", "-", "-o", os.devnull, *flags]
    command += [f"--target={cross}-linux-gnu"] if cross else []
    return subprocess.run(command, input=b"int main(){}", capture_output=True).returncode == 0


with open("/proc/cpuinfo", encoding="utf-8") as cpuinfo:
    cpu = set() if cross else set(cpuinfo.read().split())

features = {
    "llvm-" + config.llvm_major: True,
    cross or platform.machine(): True,
    "qemu": cross,
    "avx2": "avx2" in cpu,
    "avx512": {"avx512f", "avx512vl", "avx512bw", "avx512dq"} <= cpu,
    "unlimited-stack": resource.getrlimit(resource.RLIMIT_STACK)[1] == resource.RLIM_INFINITY,
    "root": os.geteuid() == 0,
    "sanitized-tools": config.sanitized_tools,
    "lld": os.path.exists(os.path.join(config.llvm_bindir, "ld.lld")),
    "chromium": shutil.which("chromium"),
    "firefox": shutil.which("firefox-esr"),
    "gcc": shutil.which("gcc") and shutil.which("g++"),
    "openmp": links("-fopenmp", "-include", "omp.h"),
    "jemalloc": links("-ljemalloc"),
    "zlib": links("-lz"),
    "libunwind": links("-lunwind", "-include", "libunwind.h"),
    "groff": shutil.which("groff"),
    "zsh": shutil.which("zsh"),
}
config.available_features.update(name for name, present in features.items() if present)
