"""Compares the held-out figures from before and after fine-tuning."""

from typing import Any

Figures = dict[str, Any]  # as scripts/fine-tune/held-out-figures.ts gives them


def what_got_worse(before: Figures, after: Figures) -> list[str]:
    """F1 is None where nothing is wrong and nothing is flagged, which is as good as it gets."""
    f1_before, f1_after = (1 if figures["f1"] is None else figures["f1"] for figures in (before, after))
    corrected = after["correctedAbsRel"]  # JSON turns NaN into None
    worse = {
        "F1": f1_after < f1_before,
        "AbsRel after correction": corrected is None or corrected > before["correctedAbsRel"],
    }
    return [name for name, is_worse in worse.items() if is_worse]


def table(before: Figures, after: Figures, threshold: dict[str, Any]) -> str:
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
    rows = zip(labels, column("Before", before), column("After", after), strict=True)
    return "\n".join(f"{label:<30}{first:>11}{second:>11}" for label, first, second in rows)
