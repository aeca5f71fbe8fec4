"""Prints bpnn's ratios to its peers as Markdown, and draws them with gnuplot."""

import argparse
import subprocess
from pathlib import Path

from results import read

Runs = dict[str, dict[str, float]]

# Results from a file whose name begins with one of these get it as a prefix.
VARIANTS = ("portable", "haswell", "threads")

ADAM_PEERS = {"mlpack": "mlpack", "scikit-learn": "sklearn", "PyTorch": "pytorch"}

# The work, our benchmark, the peer, and its benchmark.
PAIRS = [
    ("Online train, 1-5-1", "heart_train/10000", "FANN", "heart_fann/10000"),
    ("Online train, 1-5-1", "heart_train/10000", "plain loop", "heart_plain_loop/10000"),
    ("1-5-1 at plain -O2", "portable:heart_train/10000", "FANN", "heart_fann/10000"),
    ("1-5-1 by the primitives", "heart_primitives/10000", "FANN", "heart_fann/10000"),
    ("The primitives at plain -O2", "portable:heart_primitives/10000", "FANN", "heart_fann/10000"),
    ("FixedNetwork, 1-5-1", "heart_fixed/10000", "FANN", "heart_fann/10000"),
    ("FixedNetwork, 1-5-1", "heart_fixed/10000", "plain loop", "heart_plain_loop/10000"),
    ("Online 2-4-1, momentum", "online/2_4_1", "FANN", "online_fann/2_4_1"),
    ("Online 8-32-1", "online/8_32_1", "FANN", "online_fann/8_32_1"),
    ("Online 8-32-32-4", "online/8_32_32_4", "FANN", "online_fann/8_32_32_4"),
    ("64 starts of 1-5-1", "heart_restarts/10000/threads:1", "FANN", "heart_fann/10000"),
    (
        "64 starts at plain -O2",
        "portable:heart_restarts/10000/threads:1",
        "FANN",
        "heart_fann/10000",
    ),
    *(
        (f"Adam, 8-64-64-1, batch {batch}", f"adam/{batch}", peer, f"adam_{key}/{batch}")
        for batch in (32, 256)
        for peer, key in ADAM_PEERS.items()
    ),
    ("Fashion-MNIST, 784-128-10", "fashion", "PyTorch", "fashion_pytorch"),
    ("One-row prediction, 8-32-32-1", "predict_row", "FANN", "predict_row_fann"),
    ("One-row prediction at plain -O2", "portable:predict_row", "FANN", "predict_row_fann"),
]

# What is compared, then the two benchmarks whose times are divided.
OWN_RATIOS = [
    *(
        (f"Adam, batch {batch}: {what}", f"{variant}:adam/{batch}", f"adam/{batch}")
        for variant, what in (
            ("portable", "plain -O2 over -march=native"),
            ("haswell", "OpenBLAS on its Haswell kernels over its best"),
        )
        for batch in (32, 256)
    ),
    ("fit: plain -O2 over -march=native", "portable:fit", "fit"),
    ("One-row prediction in double: Model over Network", "predict_row_model", "predict_row_double"),
    ("One-row prediction: FixedNetwork over Network", "predict_row_fixed", "predict_row"),
    *(
        (f"{name}: plain -O2 over -march=native", f"portable:{name}", name)
        for name in ("heart_train/10000", "online/8_32_32_4", "heart_restarts/10000/threads:1")
    ),
    ("Adam: a step of one row over two", "portable:adam_step/rows:1", "portable:adam_step/rows:2"),
    ("Adam with dropout over without", "adam_dropout/32", "adam/32"),
    ("Muon over Adam", "muon/256", "adam/256"),
    *(
        (f"{name}: one thread over two", f"threads:{name}/1", f"threads:{name}/2")
        for name in (
            "adam_shared/784_256_10/128",
            "adam_shared/8_64_64_1/32",
            "adam_shared/8_64_64_1/256",
            "marquardt_shared",
        )
    ),
]

CHART = """
set terminal pngcairo size 800,640 noenhanced
set title 'Speed of bpnn over its peers, on one core'
set xlabel 'times faster'
set logscale x
set xrange [0.5:50]
set xtics (1, 2, 5, 10, 20, 50)
set yrange [] reverse
set offsets 0, 0, 0.5, 0.5
set grid xtics
unset key
set style fill solid 0.7
set datafile separator '|'
plot '-' using 2:0:(1):2:($0-0.35):($0+0.35):yticlabels(1) with boxxyerror linecolor '#1f78b4'
"""


def print_peers(runs: Runs) -> str:
    """Returns the chart's data."""
    bars = ""
    print("| Work | bpnn, ns | Peer | Peer, ns | Ratio |\n|---|---|---|---|---|")
    for work, ours, peer, theirs in PAIRS:
        if ours in runs and theirs in runs:
            mine, other = runs[ours]["ns"], runs[theirs]["ns"]
            print(f"| {work} | {mine:.1f} | {peer} | {other:.1f} | {other / mine:.2f} |")
            bars += f"{work}: {peer}|{other / mine}\n"
    return bars


def print_own_ratios(runs: Runs) -> None:
    print("\n| Comparison | Ratio |\n|---|---|")
    for batch in (32, 256) if "sgemm" in runs else ():
        share = runs[f"adam/{batch}"]["flops"] / runs["sgemm"]["flops"]
        print(f"| Adam, batch {batch}: share of the speed of a large sgemm | {share:.0%} |")
    for what, above, below in OWN_RATIOS:
        if above in runs and below in runs:
            print(f"| {what} | {runs[above]['ns'] / runs[below]['ns']:.2f} |")


def print_heart(runs: Runs) -> None:
    print("\n| Solver on the heart | Seconds | RMSE |\n|---|---|---|")
    for name, figures in sorted(runs.items()):
        if name.startswith("heart_solved_"):
            solver = name.removeprefix("heart_solved_")
            print(f"| {solver} | {figures['ns'] / 1e9:.3f} | {figures['rmse']:.4f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the JSON files; the chart goes there too")
    folder = parser.parse_args().folder
    runs: Runs = {}
    for path in sorted(folder.glob("*.json")):
        variant = path.stem.partition("_")[0]
        prefix = f"{variant}:" if variant in VARIANTS else ""
        runs |= {prefix + name: figures for name, figures in read(path).items()}
    bars = print_peers(runs)
    print_own_ratios(runs)
    print_heart(runs)
    print("\nAll results, as time for a sample or an iteration:")
    for name, figures in sorted(runs.items()):
        print(f"  {name:44}", *(f"{key} {value:.5g} " for key, value in figures.items()))
    with (folder / "speed.png").open("wb") as picture:
        subprocess.run(["gnuplot"], input=(CHART + bars).encode(), stdout=picture, check=True)


if __name__ == "__main__":
    main()
