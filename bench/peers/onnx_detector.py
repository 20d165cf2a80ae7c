"""The second opinion and one view's U-Net as an ONNX graph. It follows src/network/dedn/, with channels first."""

from typing import Any

import numpy as np
from onnx_graph import Graph, Operand, Weights

CELLS_PER_TOKEN = 4
TYPICAL_LOG_DEPTH = 0.9


def centred(rows: int, columns: int, stride: int = 1) -> dict[str, list[int]]:
    return {"kernel_shape": [rows, columns], "pads": [rows // 2, columns // 2] * 2, "strides": [stride, stride]}


class Detector:
    def __init__(self, graph: Graph, weights: Weights, manifest: dict[str, Any], rows: int, columns: int) -> None:
        self.graph, self.weights, self.manifest = graph, weights, manifest
        self.rows, self.columns = rows, columns

    def second_opinion(self, tokens: str) -> str:
        g = self.graph
        mean, deviation = (self.weights[f"standardiser.{key}"][:, None, None] for key in ("mean", "deviation"))
        patches = g("Div", g("Sub", tokens, mean), deviation)
        place = np.stack(np.meshgrid(*((2 * np.arange(n) + 1) / n - 1 for n in (self.columns, self.rows))))[None]
        total = None
        for head in (f"heads.{index}" for index in range(self.manifest["heads"])):
            hidden = g("Add", self.linear(f"{head}.patches", patches), self.linear(f"{head}.place", place))
            hidden = g("LeakyRelu", hidden, alpha=0.1)
            hidden = self.context(f"{head}.context", g("Add", hidden, self.block(f"{head}.near", hidden)))
            hidden = g("Add", hidden, self.block(f"{head}.merge", hidden))
            coarse = self.enlarge(self.linear(f"{head}.coarse", hidden), 1, CELLS_PER_TOKEN)
            detail = g("DepthToSpace", self.linear(f"{head}.detail", hidden), blocksize=CELLS_PER_TOKEN)
            opinion = g("Add", coarse, detail)
            total = opinion if total is None else g("Add", total, opinion)
        assert total is not None
        return g("Add", g("Div", total, float(self.manifest["heads"])), TYPICAL_LOG_DEPTH)

    def judge(self, tokens: str, opinion: str, colours: str, prediction: str) -> tuple[str, str]:
        """The centre and scale of the belief about a prediction that correction has not moved."""
        g, block = self.graph, self.block
        gap = g("Sub", opinion, prediction)
        broad = self.local_mean(gap, 9)
        zeros = np.zeros((1, 1, self.rows * CELLS_PER_TOKEN, self.columns * CELLS_PER_TOKEN))
        disagreement = g("Concat", gap, broad, g("Add", g("GlobalAveragePool", gap), zeros), axis=1)
        photo = g("Sub", g("Div", g("Transpose", colours, perm=[0, 3, 1, 2]), 127.5), 1.0)
        clues = (g("Mul", disagreement, 5.0), zeros, g("Sub", opinion, TYPICAL_LOG_DEPTH), photo)
        features = g.split(self.linear("projection.components", tokens), [8, 16, 32], axis=1)

        relief = g("Tanh", g("Mul", g("Sub", prediction, self.local_mean(prediction, 5)), 10.0))
        depth_fine = block("view.depth.fine", g("Sub", prediction, TYPICAL_LOG_DEPTH), relief)
        depth_middle = block("view.depth.middle", depth_fine)
        depth_coarse = self.context("view.depth.context", block("view.depth.coarse", depth_middle))
        fine = block("view.fine", *clues, self.repeat(features[0], 4), depth_fine)
        middle = block("view.middle", block("view.to_middle", fine), self.repeat(features[1]), depth_middle)
        coarse = block("view.coarse", block("view.to_coarse", middle), features[2], depth_coarse)

        decoded = block("decoder.from_coarse", self.context("decoder.context", coarse))
        decoded = block("decoder.from_middle", block("decoder.middle", self.repeat(decoded), middle))
        output = self.linear("decoder.output", block("decoder.fine", self.repeat(decoded), fine))
        *trusts, offset, raw_scale = g.split(output, [1, 1, 1, 1], axis=1)
        overall = g("Add", g("GlobalAveragePool", trusts[0]), 4.0)
        shares = [g("Mul", g("Sigmoid", g("Add", g("Mul", trust, 0.5), overall)), 1.05) for trust in trusts]
        followed = g("Add", g("Mul", shares[0], g("Sub", gap, broad)), g("Mul", shares[1], broad))
        scale = g("Add", g("Exp", g("Clip", g("Add", raw_scale, -2.8), "", 1.0)), 0.012)
        return g("Add", followed, g("Mul", g("Tanh", offset), 0.02)), scale

    def linear(self, name: str, *inputs: Operand) -> str:
        kernel = self.weights[f"{name}.weight"].transpose(3, 2, 0, 1)
        maps = inputs[0] if len(inputs) == 1 else self.graph("Concat", *inputs, axis=1)
        window = centred(kernel.shape[2], kernel.shape[3], self.manifest["layers"][name]["stride"])
        return self.graph("Conv", maps, kernel, self.weights[f"{name}.bias"], dilations=[1, 1], **window)

    def block(self, name: str, *inputs: Operand) -> str:
        return self.graph("LeakyRelu", self.linear(name, *inputs), alpha=0.1)

    def context(self, name: str, maps: str) -> str:
        g = self.graph
        down = self.block(f"{name}.down", maps)
        whole = self.linear(f"{name}.whole", g("GlobalAveragePool", down))
        coarse = g("Add", down, self.block(f"{name}.mix", g("Add", down, whole)))
        return g("Add", maps, self.enlarge(coarse, len(self.weights[f"{name}.mix.bias"])))

    def enlarge(self, maps: str, channels: int, cells_per_token: int = 1) -> str:
        size = np.array([1, channels, self.rows * cells_per_token, self.columns * cells_per_token])
        return self.graph("Resize", maps, "", "", size, mode="linear")

    def repeat(self, maps: str, times: int = 2) -> str:
        return self.graph("Resize", maps, "", np.array([1.0, 1.0, times, times]), mode="nearest")

    def local_mean(self, maps: str, size: int) -> str:
        across = self.graph("AveragePool", maps, **centred(1, size))
        return self.graph("AveragePool", across, **centred(size, 1))
