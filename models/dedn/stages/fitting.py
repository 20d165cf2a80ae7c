"""The one training loop, and the results on disk that let a run resume."""

import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import trange

STEPS_BETWEEN_CHECKPOINTS = 250


def save(value: Any, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(value, partial)
    partial.replace(path)


def kept(path: Path, make: Callable[[], Any]) -> Any:
    """What `make` gives, computed once. It comes back mapped from disk, so large results cost no memory."""
    if not path.exists():
        save(make(), path)
    return torch.load(path, mmap=True)


def learning_rate(step: int, steps: int) -> float:
    """As a share of the peak: a short warm-up, then a cosine to zero."""
    return min((step + 1) / (0.05 * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2


def fit(
    model: nn.Module,
    loss: Callable[[random.Random], Tensor],
    checkpoint: Path,
    steps: int,
    peak_rate: float,
    decay: float = 0.05,
) -> None:
    """Trains `model` from wherever `checkpoint` stopped, and leaves it in evaluation mode."""
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(model.parameters(), peak_rate, weight_decay=decay)
    first = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        first = state["step"]
    progress = trange(first, steps, desc=checkpoint.stem, initial=first, total=steps, mininterval=5)
    for step in progress:
        # Seeding each step gives a resumed run the batches that it would have had.
        rng = random.Random(f"{checkpoint.stem}/{step}")
        torch.manual_seed(rng.getrandbits(32))
        optimiser.param_groups[0]["lr"] = peak_rate * learning_rate(step, steps)
        value = loss(rng)
        optimiser.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimiser.step()
        progress.set_postfix(loss=f"{value.item():.3f}", refresh=False)
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}, checkpoint)
    model.eval()


def mean_absolute(difference: Tensor) -> Tensor:
    """Over the values that are not NaN."""
    return difference[difference.isfinite()].abs().mean()
