"""Runs the photo encoder in PyTorch once for each line of input, and answers each with a line of JSON."""

import argparse
import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
import torch
from transformers import Dinov2Config, Dinov2Model

from dedn.nets.photo_encoder import PhotoEncoder

PATCH = 14


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("encoder", "photo"):
        parser.add_argument(name, type=Path)
    for name in ("height", "width", "rows", "columns"):
        parser.add_argument(name, type=int)
    args = parser.parse_args()
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, patch_size=PATCH, image_size=37 * PATCH)
    encoder = PhotoEncoder(Dinov2Model.from_pretrained(args.encoder.parent, config=config, dtype=torch.float32))
    rgb = torch.from_numpy(np.fromfile(args.photo, np.uint8).reshape(1, args.height, args.width, 3))
    for _ in sys.stdin:
        started, cpu = time.perf_counter(), time.process_time()
        tokens = encoder(rgb.permute(0, 3, 1, 2) / 255, (args.rows, args.columns))
        times = {"ms": 1000 * (time.perf_counter() - started), "cpuMs": 1000 * (time.process_time() - cpu)}
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        output = tokens.permute(0, 2, 3, 1).flatten().tolist()
        print(json.dumps({**times, "peakBytes": peak, "output": [output]}), flush=True)


if __name__ == "__main__":
    main()
