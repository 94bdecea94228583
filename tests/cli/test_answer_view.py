"""How an answer is printed."""

from typing import get_args

import pytest

from indexer.cli.views.answers import print_answer
from indexer.cli.views.printer import Printer
from indexer.document import Document
from indexer.results import Answer, Discount, Why


@pytest.mark.parametrize("why", get_args(Why))
def test_every_part_that_is_not_counted_has_a_name(why, capsys):
    answer = Answer("a", (), 0.0, Document("Lời cảm ơn"), discounted=1.0, discounts=(Discount((0, 10), why),))
    print_answer(Printer("table"), answer, "fuzzy")
    assert "“Lời cảm ơn”: " in capsys.readouterr().out
