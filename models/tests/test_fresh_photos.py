import torch

from dedn.data import fresh_photos
from dedn.data.frames import read_set
from dedn.data.fresh_photos import FreshPhotos


def test_a_batch_keeps_each_photo_on_its_truth_and_brings_a_zoomed_one_nearer(tmp_path, write_set, monkeypatch):
    monkeypatch.setattr(fresh_photos, "as_by_other_cameras", lambda photos: photos)
    write_set("rooms", ["hall-0"])
    source = FreshPhotos(read_set(tmp_path / "rooms"), torch.device("cpu"))
    # The photo shows its own log depth, which rises to the right and downward.
    source.truths = (torch.linspace(0, 0.6, 280) + torch.linspace(0, 0.4, 210)[:, None])[None, None]
    source.photos = (255 * source.truths).round().byte().expand(-1, 3, -1, -1)

    batch = source.draw(24, (48, 64), (48, 64))
    offsets = (batch.photos[:, :1] - batch.truth)[..., 8:-8, 8:-8].flatten(1)
    log_zooms = offsets.nanmedian(1, keepdim=True).values
    assert (offsets - log_zooms).abs().nanmean(1).max() < 0.004
    assert log_zooms.min() > -0.004
    assert 0.2 < log_zooms.max() < 0.48
    flipped = batch.truth[:, 0, 24, 40] < batch.truth[:, 0, 24, 20]
    assert 0 < flipped.sum() < 24
