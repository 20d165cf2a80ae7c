"""The fine-tuning stages, on frames made in memory."""

import copy
import math

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from dedn.export import ENCODER_FILE
from dedn.grid import enlarge
from dedn.load import load_encoder, load_model
from dedn.tuning.examples import user_examples
from dedn.tuning.inspector import UserFrame
from dedn.tuning.report import choose
from dedn.tuning.stages import for_judge, made_familiar, tune, tune_heads

CPU = torch.device("cpu")


@pytest.fixture
def model(tiny_model):
    return load_model(tiny_model)


def wall_examples(model, device=CPU, truth_share=1.0):
    photo = enlarge(torch.rand(1, 3, 9, 9), (120, 160))
    wall = torch.full((1, 1, 120, 160), math.log(2))
    truth = torch.where(torch.rand_like(wall) < truth_share, wall, torch.nan)
    encoder = load_encoder(model.manifest, model.folder / ENCODER_FILE).to(device)
    return user_examples(encoder, UserFrame("wall", "", photo, wall + 0.1, truth), "hall", model.tokens, 2)


def test_sparse_truth_reaches_the_grid(model):
    truth = wall_examples(model, truth_share=0.05)[0].truth
    assert truth.isfinite().float().mean() > 0.5
    assert truth.nanmean().exp().item() == pytest.approx(2)


def test_the_judge_sees_only_an_opinion_that_never_trained_on_the_scene(model, tmp_path):
    examples = wall_examples(model)
    original = copy.deepcopy(model.detector)
    tune_heads(model.detector, examples, tmp_path, 3, CPU)
    old, new = (for_judge(detector, examples[0], CPU).opinion for detector in (original, model.detector))
    assert torch.equal(old, new)
    with torch.no_grad():
        old, new = (detector.second_opinion(examples[0].patches) for detector in (original, model.detector))
    assert (new - math.log(2)).abs().mean() < (old - math.log(2)).abs().mean()


def test_the_users_photos_become_familiar(model):
    examples = wall_examples(model)
    pooled = torch.cat([model.detector.pooled(example.patches) for example in examples])
    familiarity = model.detector.familiarity
    familiarity.fit_scenes(0.1 * torch.randn(200, pooled.shape[1]))
    before = familiarity.novelty(pooled)
    made_familiar(model.detector, examples)
    assert (familiarity.novelty(pooled) < before - 1).all()
    assert familiarity.suggested_lens(pooled).median().item() == pytest.approx(0.04, abs=1e-5)


class PretendGpu(TorchDispatchMode):
    """Makes the meta device as strict as CUDA about mixing tensors, and lets made-up values be read back from it."""

    def __init__(self):
        super().__init__()
        self.convolutions_on = set()

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs, aten = kwargs or {}, torch.ops.aten
        if operation is aten._local_scalar_dense.default and args[0].is_meta:
            return 0.0
        if operation is aten._to_copy.default and args[0].is_meta and kwargs.get("device") == CPU:
            return torch.rand(args[0].shape, dtype=args[0].dtype)
        devices = {leaf.device.type for leaf in tree_leaves((args, kwargs)) if torch.is_tensor(leaf) and leaf.dim()}
        assert len(devices) <= 1 or operation is aten.copy_.default, f"{operation} mixes devices"
        # Familiarity maps one vector for each photo, which the CPU does before training starts.
        if operation is aten.convolution.default and args[0].shape[-1] > 1:
            self.convolutions_on |= devices
        return operation(*args, **kwargs)


def test_the_networks_run_on_the_device_and_come_back(model, tmp_path):
    device = torch.device("meta")
    with PretendGpu() as gpu:
        tuned = tune(model.detector, wall_examples(model, device), tmp_path, 0.001, device, shape_only=True)
    assert gpu.convolutions_on == {"meta"}
    assert {value.device for detector in tuned.values() for value in detector.state_dict().values()} == {CPU}


@pytest.mark.parametrize(
    "opinion, both, chosen",
    [
        ((0.6, 0.08), (0.55, 0.07), "both"),
        ((0.6, 0.08), (0.49, 0.07), "opinion"),
        ((0.6, 0.11), (None, 0), "both"),
        ((0.6, 0.11), (0.49, 0.05), None),
        ((0.6, None), (0.6, None), None),
    ],
)
def test_a_stage_is_chosen_only_if_neither_figure_is_worse(opinion, both, chosen):
    def figures(f1, abs_rel):
        return {"f1": f1, "correctedAbsRel": abs_rel}

    assert choose(figures(0.5, 0.1), {"opinion": figures(*opinion), "both": figures(*both)}) == chosen
