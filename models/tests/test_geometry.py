import math

import pytest
import torch

from dedn.data.camera import Camera
from dedn.data.examples import Variation
from dedn.data.warped_views import moved, warp_depth, warp_photo
from dedn.grid import enlarge, fill_holes, token_grid
from dedn.nets.belief import Belief
from dedn.sweep import CHANNELS_PER_POOL, SweepView, sweep

CAMERA = Camera(160, 120, 150.0, 150.0, 79.5, 59.5)
CELLS = (30, 40)
WALL = torch.full((1, 1, 120, 160), math.log(2))


def swept_offset(photo, translation, rotation, guess):
    """The finest pool's offset and deviation in the middle of a wall 2 m away."""
    other = moved(CAMERA, torch.tensor(translation), torch.tensor(rotation))
    partner = SweepView.of(warp_photo(photo, CAMERA, other, warp_depth(WALL, CAMERA, other)), other, CELLS)
    result = sweep(SweepView.of(photo, CAMERA, CELLS), [partner], torch.full((1, 1, *CELLS), math.log(guess)))
    return result[0, -CHANNELS_PER_POOL, 15, 20].item(), result[0, 1 - CHANNELS_PER_POOL, 15, 20].item()


def texture():
    return enlarge(torch.rand(1, 3, 40, 50), (120, 160))


@pytest.mark.parametrize("guess", [1.5, 2.0, 2.9])
def test_the_sweep_finds_a_wall(guess):
    offset, deviation = swept_offset(texture(), [0.2, 0.0, 0.05], [0.0, 0.03, 0.0], guess)
    assert guess * math.exp(offset) == pytest.approx(2, rel=0.02)
    assert deviation < 0.05


@pytest.mark.parametrize("blank, baseline", [(True, 0.2), (False, 0.0)])
def test_the_sweep_is_quiet_on_a_blank_wall_and_in_pure_rotation(blank, baseline):
    photo = torch.full((1, 3, 120, 160), 0.6) if blank else texture()
    offset, deviation = swept_offset(photo, [baseline, 0.0, 0.0], [0.0, 0.03, 0.0], 1.5)
    assert offset == pytest.approx(0, abs=0.01)
    assert deviation > 0.2


def test_a_step_forward_brings_the_wall_nearer():
    ahead = moved(CAMERA, torch.tensor([0, 0, 0.5]), torch.zeros(3))
    assert warp_depth(WALL, CAMERA, ahead).nanmedian().exp().item() == pytest.approx(1.5)


def test_a_zoom_divides_the_depth():
    zoomed = Variation(zoom=2).follow(WALL)
    assert zoomed.shape[2:] == (60, 80)
    assert zoomed.exp().mean().item() == pytest.approx(1)


def test_holes_are_filled_from_their_surroundings_and_the_rest_stays():
    depth = 2 + torch.rand(1, 1, 20, 27)
    holed = torch.where(torch.rand_like(depth) < 0.9, torch.nan, depth)
    filled = fill_holes(holed)
    assert filled.min() >= 2 and filled.max() <= 3
    assert torch.equal(filled[holed.isfinite()], depth[holed.isfinite()])


def test_the_grid_keeps_the_photos_proportions():
    assert [token_grid(480, 640), token_grid(640, 480), token_grid(375, 1242)] == [(16, 21), (21, 16), (10, 34)]


def test_missing_truth_weighs_nothing():
    centre = torch.zeros(2, requires_grad=True)
    Belief(centre, torch.ones(2)).loss(torch.tensor([0.5, torch.nan])).backward()
    assert centre.grad[0] < 0 and centre.grad[1] == 0
