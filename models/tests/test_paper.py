import json
import math
import sys

import pytest
import torch
from safetensors.torch import load_file

from dedn.paper import stages, train
from dedn.paper.classes import class_weights, true_classes, weighted_loss
from dedn.paper.network import PaperNetwork
from dedn.paper.resnet import ResNet


def test_both_encoders_are_resnet_50s_and_the_output_is_at_full_size():
    with torch.device("meta"):
        network = PaperNetwork(ResNet(3))
        photo, depth = network.photo(torch.empty(1, 3, 224, 224)), network.depth(torch.empty(1, 1, 224, 224))
        view = network.join(photo, depth)
        assert network(view).shape == network(view, view).shape == (1, 3, 224, 224)
    assert [level.shape[1:3] for level in depth] == [(64, 112), (256, 56), (512, 28), (1024, 14), (2048, 7)]
    # The published 25,557,032, less the classifier and the 26,560 gains that are folded in.
    assert sum(p.numel() for p in network.photo.parameters()) == 25_557_032 - 2_049_000 - 26_560


def test_each_class_weighs_the_same_and_missing_truth_weighs_nothing():
    truth = torch.tensor([2.3, 2.1, 2.0, 1.9, 1.7, 1.5, torch.nan]).view(1, 1, 1, -1).log()
    classes = true_classes(torch.full_like(truth, math.log(2)), truth, 0.15)
    assert classes[0, :, 0].tolist() == [[1, 0, 0, 0, 0, 0, 0], [0, 1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1, 0]]
    logits = torch.zeros_like(classes, requires_grad=True)
    weighted_loss(logits, classes, class_weights(classes.sum((0, 2, 3)))).backward()
    pull = logits.grad.abs().sum(1).flatten()
    torch.testing.assert_close(pull / pull[0], torch.tensor([1, 1 / 3, 1 / 3, 1 / 3, 1 / 2, 1 / 2, 0]))


def test_the_command_trains_exports_and_resumes(tmp_path, write_set, monkeypatch, capsys):
    write_set(train.ROOMS, ["hall-0", "shop-0", "study-0"])
    for name in train.SEQUENCES:
        write_set(name, ["0", "1"])
    untrained = ResNet(3, blocks=(1, 1), width=4)
    stem = untrained.stem.weight.detach().clone()
    monkeypatch.setattr(train, "imagenet_resnet", lambda: untrained)
    monkeypatch.setattr(train, "PaperNetwork", lambda encoder: PaperNetwork(encoder, (4, 8, 8), size=32))
    monkeypatch.setattr(train, "train_ordinary", lambda rooms, *_: {r.name: torch.ones(1, 1, 8, 8) for r in rooms})
    monkeypatch.setattr(train, "STEPS", dict.fromkeys(stages.STEPS, 2))

    def run(out, threshold="0.1"):
        folders = ["--data", tmp_path, "--run", tmp_path / "run", "--out", tmp_path / out]
        monkeypatch.setattr(sys, "argv", ["train", *map(str, folders), "--threshold", threshold])
        train.main()
        return json.loads((tmp_path / out / "manifest.json").read_text())

    manifest = run("first")
    assert (manifest["architecture"], manifest["threshold"]) == ("paper", 0.1)
    weights = load_file(tmp_path / "first/dedn.safetensors")
    assert all(value.isfinite().all() for value in weights.values())
    assert weights["decoder.output.weight"].any(), "starts at zero, so it was never trained"
    assert weights["fusion.merges.0.weight"][:, :, 4:].any(), "the partner's half starts at zero"
    assert not weights["fused_decoder.output.weight"].equal(weights["decoder.output.weight"])
    assert weights["photo.stem.weight"].equal(stem.permute(2, 3, 1, 0).half())
    distilled, whole = (torch.load(tmp_path / f"run/{stage}.pt")["model"] for stage in ("distillation", "whole"))
    assert not distilled["stem.weight"].equal(stem.sum(1, keepdim=True))
    assert not distilled["stem.weight"].equal(whole["0.stem.weight"])
    assert run("second") == manifest

    with pytest.raises(SystemExit, match="2"):
        run("third", threshold="0.2")
    assert "other --threshold" in capsys.readouterr().err
