"""The one training loop, and the results on disk that let a run resume."""

import json
import math
import os
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm import trange

from dedn.command import InputError
from dedn.stages.muon import Muon, suits_muon

STEPS_BETWEEN_CHECKPOINTS = 250
PEAK_RATES = (0.02, 0.003, 0.0003)  # Muon's, Adam's, and Adam's for what was pretrained


def save(value: Any, path: Path) -> None:
    unfinished = path.with_suffix(".partial")
    torch.save(value, unfinished)
    unfinished.replace(path)


def kept(path: Path, make: Callable[[], Any]) -> Any:
    """What `make` gives, computed once. It comes back mapped from disk, so large results cost no memory."""
    if not path.exists():
        save(make(), path)
    return torch.load(path, mmap=True)


def claim(folder: Path, settings: dict[str, Any]) -> None:
    """Makes the folder of a run, or checks that what it keeps was made with the same settings."""
    path = folder / "settings.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings, indent=1) + "\n")
    earlier = json.loads(path.read_text())
    if changed := [name for name, value in settings.items() if earlier.get(name) != value]:
        raise InputError(f"{folder}: it holds a run with other {' and '.join(changed)}. Name another --run.")


def scaled_steps(steps: dict[str, int], length: float) -> dict[str, int]:
    return {stage: max(round(count * length), 1) for stage, count in steps.items()}


def learning_rate(step: int, steps: int) -> float:
    """As a share of the peak: a short warm-up, then a cosine to zero."""
    return min((step + 1) / (0.05 * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2


def at_step(work: Callable[[random.Random], Any], checkpoint: Path, step: int) -> Any:
    """Seeding each step gives a resumed run the batches that it would have had."""
    rng = random.Random(f"{checkpoint.stem}/{step}")
    torch.manual_seed(rng.getrandbits(32))
    return work(rng)


def drawn_ahead(
    draw: Callable[[random.Random], Any], checkpoint: Path, steps: int, device: torch.device
) -> Iterator[Any]:
    """The batches of the steps that are left. A GPU would wait for them, so then every other core draws them."""
    first = torch.load(checkpoint, map_location="cpu")["step"] if checkpoint.exists() else 0
    workers = 0 if device.type == "cpu" else (os.cpu_count() or 1) - 1
    left: Any = range(first, steps)
    return iter(DataLoader(left, batch_size=None, num_workers=workers, collate_fn=partial(at_step, draw, checkpoint)))


def fit(
    model: nn.Module,
    loss: Callable[[random.Random], Tensor],
    checkpoint: Path,
    steps: int,
    pace: float = 1,
    decay: float = 0.1,
    pretrained: nn.Module | None = None,
) -> None:
    """Trains `model` from wherever `checkpoint` stopped, and leaves it in evaluation mode.

    Its `pretrained` part learns gently, and without Muon, whose steps take seconds on a large encoder.
    """
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    gentle = list(pretrained.parameters()) if pretrained else []
    fresh = [p for p in model.parameters() if not any(p is other for other in gentle)]
    optimisers = [
        Muon([p for p in fresh if suits_muon(p)], decay),
        torch.optim.AdamW([{"params": [p for p in fresh if not suits_muon(p)]}], weight_decay=decay),
        torch.optim.AdamW([{"params": gentle}], weight_decay=0, fused=True),
    ]
    first = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(state["model"])
        for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        first = state["step"]
    progress = trange(first, steps, desc=checkpoint.stem, initial=first, total=steps, mininterval=5)
    for step in progress:
        value = at_step(loss, checkpoint, step)
        model.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        for optimiser, peak in zip(optimisers, PEAK_RATES, strict=True):
            optimiser.param_groups[0]["lr"] = pace * peak * learning_rate(step, steps)
            optimiser.step()
        progress.set_postfix(loss=f"{value.item():.3f}", refresh=False)
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            save({"model": model.state_dict(), "optimisers": states, "step": step + 1}, checkpoint)
    model.eval()


def depth_loss(log_depth: Tensor, truth: Tensor) -> Tensor:
    """Absolute error, and twice that of the shape alone: scale is mostly a guess, and soon learned by heart."""
    known = truth.isfinite()
    miss = (log_depth - truth.nan_to_num(0)) * known
    scale = miss.sum((2, 3), keepdim=True) / known.sum((2, 3), keepdim=True).clamp_min(1)
    return (miss.abs() + 2 * (miss - scale).abs() * known).sum() / known.sum().clamp_min(1)
