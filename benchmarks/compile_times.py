"""Times the compiler on the programs of the README and the tutorial, in each form of the library.

It also times the tutorial's run, from a Debug and from a Release program.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPILER = [os.environ.get("CXX", "g++"), "-std=c++20"]
RELEASE = ["-O3", "-DNDEBUG"]
DEBUG = ["-O0", "-g"]
COMPILED = "-DBPNN_COMPILED"

Command = Sequence[str | Path]


def cpu_seconds(command: Command, folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def least_times(commands: list[Command], folder: Path, repeats: int) -> list[float]:
    """The commands take turns, so that a change in the machine's speed reaches them all."""
    rounds = [[cpu_seconds(command, folder) for command in commands] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def code_blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"```{re.escape(language)}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def write_programs(folder: Path) -> None:
    readme = code_blocks("README.md", "cpp")[0]
    xor = readme[: readme.index("  // Fit")] + readme[readme.index("  // Or train") :]
    frame = code_blocks("docs/tutorial.md", "c++")[0]
    steps = "".join(code_blocks("docs/tutorial.md", "cpp"))
    programs = {
        "readme": readme,
        "xor": xor,
        "xor_alone": xor.replace("bpnn/bpnn.hpp", "bpnn/network.hpp"),
        "tutorial": re.sub(r"  // Add.*\n", lambda _: steps, frame),
    }
    for name, code in programs.items():
        (folder / f"{name}.cpp").write_text(code)
    shutil.copy(ROOT / "examples/tables/adhesive.csv", folder)


def report_compiling(folder: Path, revision: str | None, repeats: int) -> None:
    rows = [
        ("tutorial, bpnn::compiled", "tutorial", [COMPILED]),
        ("tutorial, header-only", "tutorial", []),
        ("README, bpnn::compiled", "readme", [COMPILED]),
        ("README, header-only", "readme", []),
        ("XOR, bpnn::compiled", "xor", [COMPILED]),
        ("XOR, header-only with network.hpp", "xor_alone", []),
    ]

    def command(include: Path, program: str, flags: list[str]) -> Command:
        return [*COMPILER, *RELEASE, *flags, f"-I{include}", "-c", f"{program}.cpp"]

    commands = [command(ROOT / "include", program, flags) for _, program, flags in rows]
    old_programs = ["tutorial", "readme", "xor"] if revision else []
    if revision:
        archive = folder / "old.tar"
        subprocess.run(["git", "archive", "-o", archive, revision, "include"], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, folder)
        commands += [command(folder / "include", program, []) for program in old_programs]
    times = least_times(commands, folder, repeats)
    old_times = dict(zip(old_programs, times[len(rows) :], strict=True))
    for (title, program, _), seconds in zip(rows, times, strict=False):
        old = old_times.get(program.removesuffix("_alone"))
        beside = f"  {seconds / old:.2f} of {old:.1f} s at {revision}" if old else ""
        print(f"compiling {title:36}{seconds:6.1f} s{beside}", flush=True)


def report_running(folder: Path, repeats: int) -> None:
    options = ["-DCMAKE_BUILD_TYPE=Debug", "-DBUILD_TESTING=OFF", "-DBPNN_BUILD_EXAMPLES=OFF"]
    cpu_seconds(["cmake", "-S", ROOT, "-B", "library", *options], folder)
    seconds = cpu_seconds(["cmake", "--build", "library", "--target", "bpnn_compiled"], folder)
    print(f"compiling {'the library, once':36}{seconds:6.1f} s")
    for name, flags in (("debug", DEBUG), ("release", RELEASE)):
        sources = [
            f"-I{ROOT / 'include'}",
            "tutorial.cpp",
            "library/libbpnn.a",
            "-lblas",
            "-lutf8proc",
        ]
        cpu_seconds([*COMPILER, *flags, COMPILED, *sources, "-o", name], folder)
    debug, release = least_times([["./debug"], ["./release"]], folder, repeats)
    print(f"running the tutorial: {debug:.2f} s in Debug, {debug / release:.2f} of Release's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="REVISION", help="also time this commit's headers")
    parser.add_argument("--repeats", type=int, default=3, help="of which the least time counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_programs(folder)
        report_compiling(folder, arguments.against, arguments.repeats)
        report_running(folder, arguments.repeats)


if __name__ == "__main__":
    main()
