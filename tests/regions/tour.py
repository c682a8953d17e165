"""A short comparison of the backends that reaches every kernel of `merge_regions`."""

import segedu
from tests.pictures import crop, deep, noise, ties
from tests.regions.starts import STARTS, specks
from tests.twins import assert_twins_agree, facts


def facts_and_hierarchy(result):
    names = "segment_of", "merges", "heights"
    return facts(result) | {name: getattr(result, name) for name in names if hasattr(result, name)}


def assert_merges_agree(image, regions=None, **options):
    assert_twins_agree(segedu.merge_regions, image, regions, read=facts_and_hierarchy, **options)


def compare_backends():
    for image in crop(20, 35, 1), noise(1, 1), noise(1, 33), noise(19, 1), ties(13, 16), deep(9, 17):
        for start in STARTS:
            assert_merges_agree(image, start(*image.shape[:2]))
            assert_merges_agree(image, start(*image.shape[:2]), criterion="mint")
    assert_merges_agree(noise(36, 36), specks(36, 36))
    bands, markers = (
        segedu.measurements(noise(14, 51).reshape(14, 17, 9)),
        noise(14, 17)[..., 0] // 63 // 4 * ties(14, 17, 1),
    )
    assert_merges_agree(bands, mask=ties(14, 17) > 0, markers=markers)
