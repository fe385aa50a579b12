"""Installs the peers into environments of their own, and builds tokload."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from harness.roster import OURS, ROSTER, Entry

ROOT = Path(__file__).parents[2]
HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tokload-bench"
# libllama.py spells out a struct of this build.
LLAMA_PACKAGE = "llama.cpp=9222=cpu*"


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, stdout=sys.stderr).returncode == 0


def installed_version(environment: Path, package: str) -> str | None:
    pattern = f"lib/*/site-packages/{package.replace('-', '_')}-*.dist-info"
    return next((path.stem.split("-")[1] for path in environment.glob(pattern)), None)


def install_package(entry: Entry, home: Path) -> str | None:
    """The version of the peer, or None if it does not install."""
    environment = home / entry.environment
    if not environment.exists():
        venv.create(environment, with_pip=True, symlinks=True)
    for package, version in ("numpy", ""), (entry.package, entry.version):
        if package and not installed_version(environment, package):
            pip = (environment / "bin" / "python", "-m", "pip", "install", "--quiet")
            succeeds(*pip, "--only-binary", ":all:", package + version)
    return installed_version(environment, entry.package)


def install_llama(prefix: Path) -> str | None:
    if not prefix.exists() and shutil.which("micromamba"):
        create = ("micromamba", "create", "--yes", "--quiet", "--override-channels")
        succeeds(*create, "--channel", "conda-forge", "--prefix", prefix, LLAMA_PACKAGE)
    builds = (path.name.split("-")[1] for path in prefix.glob("conda-meta/llama.cpp-*.json"))
    return next(builds, "unknown") if (prefix / "lib" / "libllama.so").exists() else None


def install(name: str, home: Path, llama_prefix: Path) -> str | None:
    version = install_package(ROSTER[name], home)
    return install_llama(llama_prefix) if name == "libllama" else version


def build(folder: Path, home: Path, with_calls: bool) -> None:
    """The project's release build, which is plain -O2. The package goes to FOLDER/python."""
    install_package(Entry("nanobind", "", "nanobind", ">=3.1,<4"), home)
    python = home / ROSTER[OURS].environment / "bin" / "python"
    nanobind = subprocess.check_output((python, "-m", "nanobind", "--cmake_dir"), text=True)
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "Python_EXECUTABLE": python,
        "nanobind_DIR": nanobind.strip(),
        "TOKLOAD_BUILD_BENCHMARKS": "ON",
        "TOKLOAD_BUILD_PYTHON": "ON",
        "TOKLOAD_BUILD_TESTS": "OFF",
    }
    options = (f"-D{name}={value}" for name, value in settings.items())
    if not succeeds("cmake", "-S", ROOT, "-B", folder, *options, "--log-level=WARNING"):
        raise SystemExit("cannot configure tokload; docs/building.md says what it needs")
    targets = ("tokload_python", *(["bench_calls"] if with_calls else []))
    if not succeeds("cmake", "--build", folder, "--target", *targets):
        raise SystemExit("cannot build tokload")
    package = folder / "python"
    shutil.copytree(ROOT / "bindings/python/tokload", package / "tokload", dirs_exist_ok=True)
    succeeds("cmake", "--install", folder, "--component", "python", "--prefix", package)


def compile_model(source: Path, build_folder: Path, target: Path) -> bool:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    command = (sys.executable, "-m", "tokload", "convert", source, "--to", "compiled", "-o", target)
    return subprocess.run(command, cwd=build_folder / "python", capture_output=True).returncode == 0
