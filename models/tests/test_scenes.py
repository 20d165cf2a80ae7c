import random
import re

import pytest

from dedn.command import InputError
from dedn.tuning.scenes import split_scenes, thinned


@pytest.mark.parametrize("seed", range(20))
def test_whole_scenes_are_held_out(seed):
    rng = random.Random(seed)
    scenes = rng.randint(2, 30)
    names = [f"site/{seed}-{scene}/{frame}" for scene in range(scenes) for frame in range(rng.randint(1, 9))]
    split = split_scenes(names, None, [])
    assert split.training and scenes / 5 <= len(split.held_out) < scenes / 5 + 1
    assert not split.training.keys() & split.held_out.keys()
    assert sorted(name for frames in (split.training | split.held_out).values() for name in frames) == sorted(names)
    assert split_scenes(names[::-1], None, []).held_out.keys() == split.held_out.keys()
    most = rng.randint(1, 40)
    assert len(thinned(split.training, most)) == min(most, sum(map(len, split.training.values())))


def test_a_pattern_finds_the_scenes_of_a_flat_folder():
    split = split_scenes(["hall-1", "hall-2", "lab-1"], re.compile("^[a-z]+"), ["hall"])
    assert (split.training, split.held_out) == ({"lab": ["lab-1"]}, {"hall": ["hall-1", "hall-2"]})


@pytest.mark.parametrize(
    "names, pattern, hold_out, message",
    [
        (["0", "1"], None, [], "in one scene"),
        (["hall/0", "hall/1"], None, [], "in one scene"),
        (["hall-0", "1"], re.compile("^[a-z]*"), [], "no scene in the name '1'"),
        (["hall/0", "lab/0"], None, ["yard"], "The scenes are 'hall', 'lab'"),
        (["hall/0", "lab/0"], None, ["hall", "lab"], "no scene to train on"),
    ],
)
def test_a_split_that_tests_nothing_is_refused(names, pattern, hold_out, message):
    with pytest.raises(InputError, match=message):
        split_scenes(names, pattern, hold_out)
