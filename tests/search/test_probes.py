"""What a query asks of the store."""

import pytest

from indexer import Document, Search


@pytest.mark.parametrize("count", [3, 7], ids=["all are shortlisted", "some are not"])
def test_of_equally_rare_words_the_longest_are_searched_for(embedded, count):
    numbers = ["7" * length for length in range(1, count + 1)]
    embedded.add([Document(f"{number} kg", number, language="other") for number in numbers])
    answer = embedded.query(Document(" and ".join(numbers), language="other"), search=Search(top=count))
    assert {match.id for match in answer.matches} == set(numbers[-2:])
