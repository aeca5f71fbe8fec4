"""Prints bpnn's ratios to its peers as Markdown, and draws them with gnuplot."""

import argparse
import subprocess
from pathlib import Path

from results import read

ADAM_PEERS = {"mlpack": "mlpack", "scikit-learn": "sklearn", "PyTorch": "pytorch"}

# The work, our benchmark, the peer, and its benchmark.
PAIRS = [
    ("Online train, 1-5-1", "heart_train/10000", "FANN", "heart_fann/10000"),
    ("Online train, 1-5-1", "heart_train/10000", "plain loop", "heart_plain_loop/10000"),
    ("1-5-1 at plain -O2", "portable:heart_train/10000", "FANN", "portable:heart_fann/10000"),
    ("1-5-1 by the primitives", "heart_primitives/10000", "FANN", "heart_fann/10000"),
    ("Online 2-4-1, momentum", "online/2_4_1", "FANN", "online_fann/2_4_1"),
    ("Online 8-32-1", "online/8_32_1", "FANN", "online_fann/8_32_1"),
    ("Online 8-32-32-4", "online/8_32_32_4", "FANN", "online_fann/8_32_32_4"),
    ("64 starts of 1-5-1", "heart_restarts/10000/threads:1", "FANN", "heart_fann/10000"),
    *(
        (f"Adam, 8-64-64-1, batch {batch}", f"adam/{batch}", peer, f"adam_{key}/{batch}")
        for batch in (32, 256)
        for peer, key in ADAM_PEERS.items()
    ),
    ("Fashion-MNIST, 784-128-10", "fashion", "PyTorch", "fashion_pytorch"),
    ("One-row prediction, 8-32-32-1", "predict_row", "FANN", "predict_row_fann"),
]

CHART = """
set terminal pngcairo size 800,560 noenhanced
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the JSON files; the chart goes there too")
    folder = parser.parse_args().folder
    runs = {
        (f"{path.stem}:" if path.stem in ("portable", "threads") else "") + name: figures
        for path in sorted(folder.glob("*.json"))
        for name, figures in read(path).items()
    }
    bars = ""
    print("| Work | bpnn, ns | Peer | Peer, ns | Ratio |\n|---|---|---|---|---|")
    for work, ours, peer, theirs in PAIRS:
        if ours in runs and theirs in runs:
            mine, other = runs[ours]["ns"], runs[theirs]["ns"]
            print(f"| {work} | {mine:.1f} | {peer} | {other:.1f} | {other / mine:.2f} |")
            bars += f"{work}: {peer}|{other / mine}\n"
    print("\nAll results, as time for a sample or an iteration:")
    for name, figures in sorted(runs.items()):
        print(f"  {name:44}", *(f"{key} {value:.5g} " for key, value in figures.items()))
    with (folder / "speed.png").open("wb") as picture:
        subprocess.run(["gnuplot"], input=(CHART + bars).encode(), stdout=picture, check=True)


if __name__ == "__main__":
    main()
