import pytest

import disfl
from disfl.neural.runtime import OnnxRuntime

TEXT = " ".join(
    f"On day {n} we we walked to the, uh, the market and bought {n + 2} ripe pears."
    for n in range(40)
)


@pytest.fixture
def windows_read(monkeypatch):
    counts, encode = [], OnnxRuntime.encode

    def counting(self, inputs):
        counts.append(len(inputs.subwords))
        return encode(self, inputs)

    monkeypatch.setattr(OnnxRuntime, "encode", counting)
    return counts


@pytest.mark.parametrize(
    "changed", [TEXT, TEXT.replace("day 20 we we", "day 20 we"), TEXT.replace("22 ripe", "22 Ripe")]
)
def test_only_what_changed_is_read_again_and_the_result_is_the_same(changed, windows_read):
    detector = disfl.load("fast")
    remembering = detector.remembering()
    remembering.detect([TEXT])
    windows_read.clear()
    expected = detector.detect([changed])
    everything = sum(windows_read)
    assert remembering.detect([changed]) == expected
    again = sum(windows_read) - everything
    assert again < everything / 2
    assert bool(again) == (changed != TEXT)


def test_the_shared_detector_keeps_nothing_of_what_it_cleaned(windows_read):
    disfl.clean(TEXT, "fast")
    first = sum(windows_read)
    disfl.clean(TEXT, "fast")
    assert sum(windows_read) == 2 * first
