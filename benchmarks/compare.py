"""Compares two Google Benchmark JSON files, such as those of two commits."""

import argparse
from pathlib import Path

from results import read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    arguments = parser.parse_args()
    try:
        before, after = read(arguments.before), read(arguments.after)
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"expected two Google Benchmark JSON files: {error!r}")
    print(f"{'':44}{'before, ns':>16}{'after, ns':>16}{'speed-up':>10}")
    for name in before | after:
        if name in before and name in after:
            old, new = before[name]["ns"], after[name]["ns"]
            print(f"{name:44}{old:16.1f}{new:16.1f}{old / new:9.2f}x")
        else:
            print(f"{name:44}  only {'before' if name in before else 'after'}")


if __name__ == "__main__":
    main()
