"""Writes the paper's network as src/network/paper reads it."""

from pathlib import Path

from dedn.export import write_model
from dedn.paper.network import PaperNetwork


def export(network: PaperNetwork, threshold: float, step: float, folder: Path) -> None:
    description = {
        "architecture": "paper",
        "size": network.size,
        "blocks": list(network.photo.blocks),
        "threshold": threshold,
        "step": step,
    }
    write_model(network, {}, description, folder)
