"""Writes one detection, from the photo to the belief, as an ONNX model with fixed shapes and the product's weights."""

import argparse
import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, save
from onnx_detector import CELLS_PER_TOKEN, Detector
from onnx_encoder import FUSIONS, Encoder
from onnx_graph import CONTRIB, Graph, Weights
from safetensors.numpy import load_file


def read_weights(path: Path) -> Weights:
    return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}


def floats(name: str, *shape: int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "encoder", "out"):
        parser.add_argument(name, type=Path)
    for name in ("rows", "columns"):
        parser.add_argument(name, type=int, help="of patches")
    parser.add_argument("fusion", choices=FUSIONS)
    parser.add_argument("precision", choices=("float32", "float16"), help="of the photo encoder")
    args = parser.parse_args()
    rows, columns = args.rows, args.columns
    manifest = json.loads((args.model / "manifest.json").read_text())

    graph = Graph()
    encoder = Encoder(graph, read_weights(args.encoder), manifest["photoEncoder"], args.fusion)
    detector = Detector(graph, read_weights(args.model / "dedn.safetensors"), manifest, rows, columns)
    tokens = encoder.encode("photo", rows, columns, half=args.precision == "float16")
    opinion = detector.second_opinion(tokens)
    centre, scale = detector.judge(tokens, opinion, "colours", "prediction")
    results = {"opinion": opinion, "centre": centre, "scale": scale}
    graph.nodes += [helper.make_node("Identity", [value], [name]) for name, value in results.items()]

    grid = (rows * CELLS_PER_TOKEN, columns * CELLS_PER_TOKEN)
    photo = floats("photo", rows * encoder.patch, columns * encoder.patch, 3)
    inputs = [photo, floats("colours", 1, *grid, 3), floats("prediction", 1, 1, *grid)]
    outputs = [floats(name, 1, 1, *grid) for name in results]
    whole = helper.make_graph(graph.nodes, "detection", inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)]
    save(helper.make_model(whole, opset_imports=opsets, ir_version=8), args.out)


if __name__ == "__main__":
    main()
