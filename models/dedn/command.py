"""What the commands share: errors that are the user's to fix, and checks of their options."""

import argparse
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from tqdm import tqdm

BAD_INPUT = 2
INTERRUPTED = 130


class InputError(Exception):
    """Names the file and the cause."""


def tell(text: str) -> None:
    """Above any progress bar. A file's name could hold an escape sequence, which the terminal would obey."""
    tqdm.write(re.sub(r"[\0-\t\v-\x1f\x7f-\x9f]", lambda sign: f"\\u{ord(sign[0]):04x}", text), file=sys.stderr)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Ends a command with a message and no traceback. A failed system call names its own path and cause."""
    try:
        yield
    except (InputError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from the last checkpoint.")
        sys.exit(INTERRUPTED)


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("it must be above 0")
    return float(text)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("it must be a whole number, from 1")
    return int(text)


def device(text: str) -> torch.device:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    known = ["cpu", "cuda", *gpus] if gpus else ["cpu"]
    if text not in known:
        raise argparse.ArgumentTypeError(f"PyTorch {torch.__version__} can use only {', '.join(known)} here")
    return torch.device(text)


def add_device_option(parser: argparse.ArgumentParser) -> None:
    default = "cuda" if torch.cuda.is_available() else "cpu"
    parser.add_argument("--device", type=device, default=default, help=f"cpu, cuda or cuda:N (default: {default})")
