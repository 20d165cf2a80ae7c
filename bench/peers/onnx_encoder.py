"""DINOv2 as an ONNX graph, with the same constants folded as in src/network/transformer-layer.ts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto
from onnx_graph import CONTRIB, Graph, Weights

FUSIONS = ("none", "Attention", "MultiHeadAttention")
"""With "none", ONNX Runtime fuses what it finds. The others are what its transformer optimiser would write."""

EPSILON = 1e-6
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class Encoder:
    def __init__(self, graph: Graph, weights: Weights, config: dict[str, Any], fusion: str) -> None:
        self.graph, self.weights, self.fusion = graph, weights, fusion
        self.width, self.heads, self.patch, self.taps = (config[key] for key in ("width", "heads", "patch", "taps"))

    def encode(self, photo: str, rows: int, columns: int, half: bool) -> str:
        """From height × width × 3 levels up to 255, to every tap's tokens as 1 × channels × rows × columns."""
        g = self.graph
        pixels = g("Div", g("Sub", photo, 255 * MEAN), 255 * DEVIATION)
        places = self.places(rows, columns)
        if half:
            pixels, places = (g("Cast", value, to=TensorProto.FLOAT16) for value in (pixels, places))
            g.precision = np.float16
        tokens = self.embed(pixels, places, rows, columns)
        normed = self.norm(tokens, "encoder.layer.0.norm1")
        taps = []
        for index in range(max(self.taps)):
            following = f"encoder.layer.{index + 1}.norm1" if index + 1 < max(self.taps) else "layernorm"
            tokens, normed = self.layer(tokens, normed, f"encoder.layer.{index}", following)
            if index + 1 in self.taps:
                taps.append(normed if following == "layernorm" else self.norm(tokens, "layernorm"))
        _, patches = g.split(g("Concat", *taps, axis=2), [1, rows * columns], axis=1)
        g.precision = np.float32
        patches = g("Cast", patches, to=TensorProto.FLOAT)
        return g("Transpose", g.reshape(patches, 1, rows, columns, -1), perm=[0, 3, 1, 2])

    def places(self, rows: int, columns: int) -> str:
        """ONNX Runtime folds this into a constant."""
        g = self.graph
        table = self.weights["embeddings.position_embeddings"][0, 1:]
        side = round(len(table) ** 0.5)
        square = table.T.reshape(1, self.width, side, side)
        resized = g("Resize", square, "", "", np.array([1, self.width, rows, columns]), mode="cubic")
        return g("Transpose", g.reshape(resized, 1, self.width, -1), perm=[0, 2, 1])

    def embed(self, pixels: str, places: str, rows: int, columns: int) -> str:
        g, w = self.graph, self.weights
        patches = g("Transpose", g.reshape(pixels, rows, self.patch, columns, 3 * self.patch), perm=[0, 2, 1, 3])
        name = "embeddings.patch_embeddings.projection"
        kernel = w[f"{name}.weight"].transpose(2, 3, 1, 0).reshape(-1, self.width)
        projected = g("MatMul", g.reshape(patches, 1, rows * columns, -1), kernel)
        first = w["embeddings.cls_token"] + w["embeddings.position_embeddings"][:, :1]
        return g("Concat", first, g("Add", projected, g("Add", places, w[f"{name}.bias"])), axis=1)

    def layer(self, tokens: str, normed: str, name: str, following: str) -> tuple[str, str]:
        g = self.graph
        mix = self.linear(f"{name}.attention.output.dense", f"{name}.layer_scale1.lambda1")
        tokens, normed = self.add_and_norm(tokens, self.attend(normed, name), *mix, f"{name}.norm2")
        kernel, bias = self.linear(f"{name}.mlp.fc1")
        hidden = g("MatMul", normed, kernel)
        if self.fusion == "none":
            hidden = g("Gelu", g("Add", hidden, bias), domain=CONTRIB)
        else:
            hidden = g("BiasGelu", hidden, bias, domain=CONTRIB)
        contract = self.linear(f"{name}.mlp.fc2", f"{name}.layer_scale2.lambda1")
        return self.add_and_norm(tokens, hidden, *contract, following)

    def attend(self, normed: str, name: str) -> str:
        g, size = self.graph, self.width // self.heads
        parts = [self.linear(f"{name}.attention.attention.{part}") for part in ("query", "key", "value")]
        kernels, biases = zip(*parts, strict=True)
        if self.fusion == "Attention":
            return g("Attention", normed, np.hstack(kernels), np.hstack(biases), num_heads=self.heads, domain=CONTRIB)
        products = [g("MatMul", normed, kernel) for kernel in kernels]
        if self.fusion == "MultiHeadAttention":
            return g("MultiHeadAttention", *products, np.hstack(biases), num_heads=self.heads, domain=CONTRIB)
        queries, keys, values = (
            g("Transpose", g.reshape(g("Add", product, bias), 1, -1, self.heads, size), perm=order)
            for product, bias, order in zip(products, biases, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
        )
        shares = g("Softmax", g("MatMul", g("Mul", queries, size**-0.5), keys), axis=-1)
        return g.reshape(g("Transpose", g("MatMul", shares, values), perm=[0, 2, 1, 3]), 1, -1, self.width)

    def add_and_norm(
        self, tokens: str, hidden: str, kernel: NDArray[Any], bias: NDArray[Any], norm: str
    ) -> tuple[str, str]:
        """tokens + hidden · kernel + bias, and its layer norm."""
        g = self.graph
        product = g("MatMul", hidden, kernel)
        if self.fusion == "none":
            total = g("Add", tokens, g("Add", product, bias))
            return total, self.norm(total, norm)
        inputs = (product, tokens, self.weights[f"{norm}.weight"], self.weights[f"{norm}.bias"], bias)
        normed, _, _, total = g.several(4, "SkipLayerNormalization", *inputs, epsilon=EPSILON, domain=CONTRIB)
        # The means and deviations are for training.
        g.nodes[-1].output[1:3] = ["", ""]
        return total, normed

    def norm(self, tokens: str, name: str) -> str:
        gain, offset = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.graph("LayerNormalization", tokens, gain, offset, epsilon=EPSILON)

    def linear(self, name: str, scale: str | None = None) -> tuple[NDArray[Any], NDArray[Any]]:
        factor = self.weights[scale] if scale else 1
        return self.weights[f"{name}.weight"].T * factor, self.weights[f"{name}.bias"] * factor
