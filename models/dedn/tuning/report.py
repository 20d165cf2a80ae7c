"""Compares the held-out figures from before fine-tuning with those after each of its stages."""

from typing import Any

Figures = dict[str, Any]  # as scripts/fine-tune/held-out-figures.ts gives them


def is_worse(after: Figures, before: Figures) -> bool:
    """F1 is None where nothing is wrong and nothing is flagged, which is as good as it gets."""
    f1_before, f1_after = (1 if figures["f1"] is None else figures["f1"] for figures in (before, after))
    corrected = after["correctedAbsRel"]  # JSON turns NaN into None
    return f1_after < f1_before or corrected is None or corrected > before["correctedAbsRel"]


def choose(before: Figures, after: dict[str, Figures]) -> str | None:
    """The stage that corrects best, of those that are no worse than before."""
    sound = [stage for stage, figures in after.items() if not is_worse(figures, before)]
    return min(sound, key=lambda stage: after[stage]["correctedAbsRel"], default=None)


def table(columns: dict[str, Figures], threshold: dict[str, Any]) -> str:
    def fixed(value: float | None, digits: int = 3) -> str:
        return "-" if value is None else f"{value:.{digits}f}"

    def column(title: str, figures: Figures) -> list[str]:
        pairs = [f"{fixed(figures['under'][n], 2)}/{fixed(figures['over'][n], 2)}" for n in ("precision", "recall")]
        return [title, *pairs, fixed(figures["f1"]), fixed(figures["absRel"], 4), fixed(figures["correctedAbsRel"], 4)]

    labels = [
        f"Held out, t = {threshold['value']} {threshold['unit']}",
        "Precision, too near/too far",
        "Recall, too near/too far",
        "F1",
        "AbsRel of the predictions",
        "AbsRel after correction",
    ]
    rows = zip(labels, *(column(title, figures) for title, figures in columns.items()), strict=True)
    return "\n".join(label.ljust(28) + "".join(cell.rjust(11) for cell in cells) for label, *cells in rows)
