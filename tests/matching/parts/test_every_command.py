"""Every command is given the same two theses, and finds the same parts and the same passages in them."""

import json
import random
from contextlib import closing

import pytest

import indexer
from indexer import Document, Evidence, Observer, Search, SyncOptions
from indexer.analysis.version import analyser_version
from indexer.matching.matcher import Matcher
from indexer.stores import open_store
from indexer.stores.elasticsearch.followed import Address
from indexer.stores.location import Location
from indexer.sync.articles import Article
from indexer.sync.bookmark import Bookmark
from indexer.sync.intake import Intake
from indexer.sync.mirror import Mirror
from indexer.sync.stories import story_of
from tests.articles import article
from tests.matching.parts.theses import ENTRIES, thesis
from tests.service.serving import serving

STATUTE = article("statute", 60)
EVIDENCE = Evidence(skip_references=True, ignore=[STATUTE])


@pytest.fixture(params=range(5))
def theses(request):
    """They share their front matter, a statute and a reference list, and after that a copied article."""
    copied = article(f"copied {request.param}", 450)
    return [
        f"{thesis(random.Random(request.param), seed)}\n{copied}".replace("MỞ ĐẦU\n", f"MỞ ĐẦU\n{STATUTE}\n")
        for seed in ("ours", "theirs")
    ]


def spans(answer):
    passages = [one["query"] for match in answer["matches"] for one in match["passages"]]
    return [(one["why"], *one["span"]) for one in answer["discounts"]], [tuple(one) for one in passages]


def test_all_that_give_spans_give_the_same(theses, embedded, tmp_path):
    ours, theirs = theses
    embedded.add([Document(theirs, "theirs")])
    options = {"search": Search(top=0), "evidence": EVIDENCE}
    parts, passages = expected = spans(embedded.query(ours, **options).to_dict())

    assert {"cover", "ignored", "references"} < {why for why, _, _ in parts}
    assert passages[-1] == (ours.index(ENTRIES) + len(ENTRIES) + 1, len(ours) - 1)
    assert [one.query for one in indexer.compare(ours, theirs, evidence=EVIDENCE).passages] == passages
    with serving(embedded, **options) as client:
        assert spans(client.post("/query", json={"document": {"text": ours}}).json()) == expected

    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "ours.txt").write_text(ours, "utf-8")
    [row] = indexer.review(tmp_path / "class", against=embedded, ignore=[STATUTE]).submissions
    reviewed_parts, reviewed_passages = spans(row.answer.to_dict())
    assert ([one for one in reviewed_parts if one[0] != "quotation"], reviewed_passages) == expected

    assert spans(embedded.admit(ours, **options).to_dict()) == expected


def test_those_that_give_none_count_the_same_syllables(theses, tmp_path):
    """Each joins the two at the very coverage that `compare` gives, and not a syllable above it."""
    coverage = indexer.compare(*theses, evidence=EVIDENCE).coverage
    least = min(coverage.query, coverage.match)
    for bar, stories in ((least, 1), (least + 1e-6, 2)):
        assert kept_by_dedupe(theses, bar, tmp_path) == stories
        assert len(stories_by_sync(theses, bar, tmp_path / f"store-{stories}")) == stories


def kept_by_dedupe(texts, min_coverage, folder):
    (folder / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return indexer.dedupe(folder / "in.jsonl", evidence=EVIDENCE, min_coverage=min_coverage, workers=1).kept


def stories_by_sync(texts, min_coverage, folder):
    location, options = Location(str(folder)), SyncOptions(min_coverage=min_coverage)
    with closing(open_store(location)) as store:
        store.create(analyser_version())
        mirror = Mirror(location, store, Matcher(evidence=EVIDENCE), 1)
        documents = [Document(text, str(number)) for number, text in enumerate(texts)]
        articles = [Article(Address("x", one.id, None), 1, one.id, one, None) for one in documents]
        Intake(None, mirror, options, Bookmark(), Observer(), repr).take(articles)
        return set(map(story_of, mirror.get(list(mirror.ids())).values()))
