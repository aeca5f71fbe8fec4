"""Wrote pytorch.json, with PyTorch 2.5.1: the manual's lines, on a briefly trained network.

The file also holds some raw inputs, and PyTorch's outputs for them.
"""

import json
from pathlib import Path

import torch
from torch import nn

torch.manual_seed(0)
X = torch.randn(200, 3) * torch.tensor([1.0, 20, 0.1]) + torch.tensor([0.0, 100, -5])
Y = torch.stack([X[:, 0].sin() * X[:, 1], X[:, 2] ** 2], dim=1)
x_mean, x_std, y_mean, y_std = X.mean(0), X.std(0), Y.mean(0), Y.std(0)
net = nn.Sequential(nn.Linear(3, 6), nn.GELU(), nn.Linear(6, 4), nn.Tanh(), nn.Linear(4, 2))
optimizer = torch.optim.Adam(net.parameters(), 0.03)
for _ in range(200):
    optimizer.zero_grad()
    nn.functional.mse_loss(net((X - x_mean) / x_std), (Y - y_mean) / y_std).backward()
    optimizer.step()

tensors = dict(net.state_dict(), x_mean=x_mean, x_std=x_std, y_mean=y_mean, y_std=y_std)
with torch.no_grad():
    tensors |= {"inputs": X[:8], "outputs": net((X[:8] - x_mean) / x_std) * y_std + y_mean}
Path("pytorch.json").write_text(json.dumps({name: t.tolist() for name, t in tensors.items()}))
