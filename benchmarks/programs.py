"""Times fit_table, its plots and predict_table on a small and a large simulated table."""

import argparse
import datetime
import math
import random
import tempfile
from pathlib import Path

from compile_times import Command, least_times


def write_table(path: Path, rows: int) -> None:
    """Four numbers, a date and 50 stores, of which all but one number matter."""
    draw = random.Random(rows)
    lines = ["a,b,c,d,day,store,sales"]
    for _ in range(rows):
        a, b, c, d = (draw.gauss(0, 1) for _ in range(4))
        day = datetime.date(2020, 1, 1) + datetime.timedelta(draw.randrange(1000))
        store = draw.randrange(50)
        sales = math.sin(2 * a) + b * c + day.weekday() / 5 + store % 7 / 5 + draw.gauss(0, 0.2)
        lines.append(f"{a:.4f},{b:.4f},{c:.4f},{d:.4f},{day},S{store},{sales:.4f}")
    path.write_text("\n".join(lines) + "\n")


def report(programs: Path, folder: Path, rows: int, repeats: int) -> None:
    write_table(folder / "table.csv", rows)
    fit: Command = [programs / "fit_table", "table.csv", "--target", "sales"]
    predict: Command = [programs / "predict_table", "model.json", "table.csv"]
    plain, plotted, predicting = least_times([[*fit, "--no-plots"], fit, predict], folder, repeats)
    if not (folder / "model_plots.png").exists():
        raise SystemExit("fit_table drew no plots; install gnuplot")
    print(f"{rows:8}{plain:12.2f}{plotted - plain:12.2f}{predicting:16.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds the two programs")
    parser.add_argument("--repeats", type=int, default=3, help="of which the least time counts")
    arguments = parser.parse_args()
    print(f"CPU seconds\n{'rows':>8}{'fit_table':>12}{'its plots':>12}{'predict_table':>16}")
    with tempfile.TemporaryDirectory() as name:
        for rows in (300, 30_000):
            report(arguments.programs.resolve(), Path(name), rows, arguments.repeats)


if __name__ == "__main__":
    main()
