"""Runs PyTorch, scikit-learn and SciPy on our benchmarks' work, and prints Google Benchmark JSON."""

import argparse
import gzip
import json
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import least_squares
from sklearn.neural_network import MLPRegressor

Result = dict[str, str | float]
Floats: TypeAlias = NDArray[np.floating]
Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]

HEART_SECONDS = 10


def throughput(name: str, samples: int, work: Callable[[], object]) -> Iterator[Result]:
    work()  # warms up
    for _ in range(3):
        began = time.process_time()
        work()
        yield {"name": name, "items_per_second": samples / (time.process_time() - began)}


def torch_epochs(
    net: torch.nn.Module, loss: Loss, x: torch.Tensor, y: torch.Tensor, batch: int
) -> Callable[[], None]:
    adam = torch.optim.Adam(net.parameters(), fused=True)

    def epoch() -> None:
        for rows in torch.randperm(len(x)).split(batch):
            adam.zero_grad()
            loss(net(x.index_select(0, rows)), y.index_select(0, rows)).backward()
            adam.step()

    return epoch


def adam(batch: int) -> Iterator[Result]:
    x = 2 * torch.rand(8192, 8) - 1
    y = torch.sin(2 * x[:, :1]) * x[:, 7:]
    nn = torch.nn
    net = nn.Sequential(nn.Linear(8, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 1))
    epoch = torch_epochs(net, nn.functional.mse_loss, x, y, batch)
    yield from throughput(f"adam_pytorch/{batch}", len(x), epoch)
    model = MLPRegressor(
        hidden_layer_sizes=(64, 64), activation="tanh", alpha=0, batch_size=batch, max_iter=10
    )
    yield from throughput(
        f"adam_sklearn/{batch}", 10 * len(x), lambda: model.fit(x.numpy(), y.numpy().ravel())
    )


def fashion(folder: Path) -> Iterator[Result]:
    def read(name: str, header: int) -> torch.Tensor:
        content = gzip.decompress((folder / name).read_bytes())
        return torch.tensor(np.frombuffer(content, np.uint8, offset=header))

    x = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 784) / 255
    y = read("train-labels-idx1-ubyte.gz", 8).long()
    net = torch.nn.Sequential(torch.nn.Linear(784, 128), torch.nn.ReLU(), torch.nn.Linear(128, 10))
    epoch = torch_epochs(net, torch.nn.functional.cross_entropy, x, y, 128)
    yield from throughput("fashion_pytorch", len(x), epoch)


def heart_start() -> list[Floats]:
    """Nguyen-Widrow weights and biases for 1-60-1, of the kind that bpnn starts from."""
    random = np.random.default_rng(0)
    slopes = 0.7 * 60 * random.choice([-1.0, 1.0], (1, 60))
    centres = 2 * (np.arange(60) + random.random(60)) / 60 - 1
    return [slopes, slopes[0] * centres, random.uniform(-0.31, 0.31, (60, 1)), np.zeros(1)]


def until_solved(name: str, advance: Callable[[], float]) -> Result:
    """`advance` trains a little and returns the RMSE."""
    began = time.process_time()
    best = advance()
    while best > 0.01 and time.process_time() - began < HEART_SECONDS:
        best = min(best, advance())
    return {"name": name, "cpu_time": time.process_time() - began, "time_unit": "s", "rmse": best}


def heart_pytorch(x: Floats, y: Floats, solver: str) -> Result:
    w1, b1, w2, b2 = weights = [torch.tensor(part, requires_grad=True) for part in heart_start()]
    inputs, targets = torch.tensor(x), torch.tensor(y)
    lbfgs = torch.optim.LBFGS(
        weights, max_iter=100, tolerance_grad=0, tolerance_change=0, line_search_fn="strong_wolfe"
    )
    optimizer = lbfgs if solver == "lbfgs" else torch.optim.Adam(weights, lr=0.01, fused=True)

    def closure() -> float:
        optimizer.zero_grad()
        loss = (torch.tanh(inputs @ w1 + b1) @ w2 + b2 - targets).square().mean()
        loss.backward()
        return float(loss.item())

    def advance() -> float:
        for _ in range(1 if solver == "lbfgs" else 100):
            optimizer.step(closure)
        return float(np.sqrt(closure()))

    return until_solved(f"heart_solved_pytorch_{solver}", advance)


def heart_sklearn(x: Floats, y: Floats, solver: str) -> Result:
    model = MLPRegressor(
        hidden_layer_sizes=(60,), activation="tanh", solver=solver, alpha=0, tol=0, max_iter=1
    )
    model.set_params(learning_rate_init=0.01, n_iter_no_change=10**9, warm_start=True)
    model.fit(x, y.ravel())
    start = heart_start()
    model.coefs_, model.intercepts_ = start[::2], start[1::2]
    model.max_iter = 1000 if solver == "lbfgs" else 100

    def advance() -> float:
        return float(np.sqrt(np.mean((model.fit(x, y.ravel()).predict(x) - y.ravel()) ** 2)))

    return until_solved(f"heart_solved_sklearn_{solver}", advance)


class SolvedError(Exception):
    """Ends `least_squares`, which has no goal for the loss."""


def heart_scipy(x: Floats, y: Floats, method: str) -> Result:
    """`least_squares` with an analytic Jacobian. Its method "lm" is MINPACK's."""
    began = time.process_time()
    errors: list[float] = []

    def residuals(weights: Floats) -> Floats:
        w1, b1, w2, b2 = np.split(weights, [60, 120, 180])
        values: Floats = np.tanh(x * w1 + b1) @ w2 + b2 - y.ravel()
        errors.append(float(np.sqrt(np.mean(values**2))))
        if errors[-1] <= 0.01 or time.process_time() - began > HEART_SECONDS:
            raise SolvedError
        return values

    def jacobian(weights: Floats) -> Floats:
        w1, b1, w2, _ = np.split(weights, [60, 120, 180])
        hidden = np.tanh(x * w1 + b1)
        deltas = (1 - hidden**2) * w2
        return np.hstack([deltas * x, deltas, hidden, np.ones_like(x)])

    start = np.concatenate([part.ravel() for part in heart_start()])
    with suppress(SolvedError):
        least_squares(residuals, start, jacobian, method=method, x_scale=1.0)
    seconds = time.process_time() - began
    name = f"heart_solved_scipy_{method}"
    return {"name": name, "cpu_time": seconds, "time_unit": "s", "rmse": min(errors)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    folder = parser.parse_args().fashion
    warnings.simplefilter("ignore")  # scikit-learn warns at every iteration limit
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    results = [*adam(32), *adam(256), *(fashion(folder) if folder.is_dir() else [])]
    x = np.linspace(-1.81659, 1.81659, 2000).reshape(-1, 1)
    y = np.cbrt(x * x) + 0.9 * np.sqrt(3.3 - x * x) * np.sin(10 * np.pi * x)
    for peer in (heart_pytorch, heart_sklearn):
        results += [peer(x / 1.81659, y, solver) for solver in ("lbfgs", "adam")]
    results += [heart_scipy(x / 1.81659, y, method) for method in ("lm", "trf")]
    print(json.dumps({"benchmarks": results}))


if __name__ == "__main__":
    main()
