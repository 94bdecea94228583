from random import Random

import pytest

from tests.readers.formats.fuzz import TARGETS


@pytest.mark.parametrize("parser", TARGETS)
def test_any_bytes_give_a_sound_document_or_a_refusal(parser):
    random = Random(parser)
    for _ in range(150):
        TARGETS[parser](random.randbytes(random.randrange(300)))
