"""Muon (Jordan et al., 2024), for convolutions. It gets much further than Adam in the few steps that a CPU affords."""

import torch
from torch import Tensor, nn

LEAST_WIDTH = 16


def suits_muon(parameter: Tensor) -> bool:
    """Hidden layers do. Inputs and outputs, with their few channels of unlike things, are better left to Adam."""
    return parameter.dim() == 4 and min(parameter.shape[:2]) >= LEAST_WIDTH


def orthogonalised(kernel: Tensor) -> Tensor:
    """Five Newton-Schulz steps, in single precision: torch.optim.Muon's bfloat16 is slow on most processors."""
    matrix = kernel.flatten(1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.view(kernel.shape)


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: list[nn.Parameter], decay: float) -> None:
        super().__init__([{"params": kernels}], {"lr": 0.0, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for kernel in group["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel)).lerp_(kernel.grad, 0.1)
            update = orthogonalised(kernel.grad.lerp(momentum, 0.9))
            kernel.mul_(1 - group["lr"] * group["decay"]).sub_(update, alpha=group["lr"])
