"""`--test-set`: what is a leak of an item, and what only shares a frame with it."""

import unicodedata

import pytest

import indexer
from indexer import InputError, ReadOptions
from tests.articles import article, as_records, edited, excerpt, records
from tests.stores.command import write_rows

STEM = "Sông nào dài nhất trong các sông chảy hoàn toàn trên lãnh thổ nước ta?"
OPTIONS = ("Sông Đồng Nai", "Sông Hồng", "Sông Mã", "Sông Cả")
ENGLISH = "A baker fills 12 trays with 8 rolls each and sells 40 of them. How many rolls are left?"
SHORT = "Thẻ luật sư có thời hạn không?"
PASSAGE, INSTRUCTION = article("passage", 150), article("instruction", 45)


def question(label="Câu 4: ", options=OPTIONS, form="\n{}. {}", letters="ABCD"):
    return label + STEM + "".join(map(form.format, letters, options))


def chat(*turns):
    return [{"role": role, "content": said} for role, said in zip(("user", "assistant"), turns, strict=True)]


def leaks(rows, items, **options):
    done = indexer.dedupe(rows, test_set=items, workers=1, **options)
    return {one.id: set(one.leaks) for group in done.groups for one in group.duplicates if one.leaks}


ITEMS = as_records(river=question(), rolls=ENGLISH, card=SHORT, passage=PASSAGE)


def test_an_item_is_found_whatever_its_number_order_and_surroundings():
    leaking = {
        "river": [
            question("Bài 117. "),
            question("", OPTIONS[::-1]),
            question("12) ", OPTIONS[::-1], " ({}) {}", "abcd"),
            f"{question()}\nĐáp án: A",
            f"{article(1)}\n{question().upper()}\n{article(2)}",
        ],
        "rolls": [f"Question 9: {ENGLISH} 12 * 8 - 40 = 56\n#### 56"],
        "card": [f"Cho tôi hỏi: {SHORT.lower()} Cảm ơn."],
        "passage": [edited(PASSAGE, share=0.02), f"{article(3)} {excerpt(PASSAGE, 40, 90)}"],
    }
    texts = {f"{item}{n}": text for item, some in leaking.items() for n, text in enumerate(some)}
    rows = [*as_records(**texts), {"id": "river9", "messages": chat(question(""), "Sông Đồng Nai.")}]
    assert leaks(rows, ITEMS) == {row["id"]: {row["id"][:-1]} for row in rows}


def test_another_question_in_the_same_frame_stays():
    rows = as_records(
        shortest=question().replace("dài", "ngắn"),
        options=f"Sông nào chảy qua Hà Nội?{question('').removeprefix(STEM)}",
        figures=ENGLISH.replace("12", "15"),
        subject=SHORT.replace("luật sư", "nhà báo"),
        longer=SHORT.replace("Thẻ", "Giấy xác nhận mất thẻ"),
        phrase=f"{article(1)} {excerpt(PASSAGE, 40, 60)}",
    )
    assert leaks(rows, ITEMS) == {}


@pytest.mark.parametrize(
    "label", ["{}/ ", "#{} ", "Q.{} ", "{} - ", "Câu II.{}. ", "Câu {}a) ", "C{}: ", "[{}] "]
)
@pytest.mark.parametrize("form", ["\n{} {}", "\n{} - {}", " {}/ {}"])
def test_an_items_own_labels_do_not_count_however_they_are_written(label, form):
    rows = as_records(leak=question(label.format(17), OPTIONS[::-1], form))
    assert leaks(rows, as_records(item=question(label.format(4), OPTIONS, form))) == {"leak": {"item"}}


def test_another_operator_or_first_figure_makes_another_question():
    items = as_records(
        sum="What is 7 × 8?", part="12 : 4 bằng mấy?", law="Điều 5 Luật Đất đai nói về việc gì?"
    )
    rows = as_records(same="What is 7*8? 56", sum="What is 7 + 8?", part="16 : 4 bằng mấy?")
    assert leaks([*rows, {"text": "Điều 6 Luật Đất đai nói về việc gì?"}], items) == {"same": {"sum"}}


@pytest.mark.parametrize(
    "item",
    [
        question("Câu 7 [NB]: "),
        question("Câu 7: (Đề minh họa 2020) "),
        question("[Vận dụng] "),
        question("Question 15 of 40. "),
        question(form="\n{} {}", letters="①②③④"),
        question(form=" ({}) {}", letters=["i", "ii", "iii", "iv"]),
        unicodedata.normalize("NFD", question()),
        f"{STEM} {', '.join(OPTIONS)}.",
        f"{STEM} {', '.join(OPTIONS[:-1])} hay {OPTIONS[-1]}?",
    ],
)
def test_tags_and_rarer_ways_to_list_options_do_not_count(item):
    rows = as_records(
        lettered=question("", OPTIONS[::-1]),
        listed=f"{STEM} {', '.join(OPTIONS[::-1])}",
        other=question("", ("Sông Ba", "Sông Gianh")),
    )
    assert leaks(rows, as_records(item=item)) == {"lettered": {"item"}, "listed": {"item"}}


def test_a_short_item_is_found_in_a_polite_request():
    rows = as_records(
        vi=f"Cho em hỏi {SHORT.lower()[:-1]} vậy ạ?",
        en="Please tell me who wrote the novel Moby Dick?",
        longer=f"Cho em hỏi {SHORT.lower()[:-1]} thế chấp được?",
        told="He is the man who wrote the novel Moby Dick.",
    )
    items = as_records(card=SHORT, whale="Who wrote the novel Moby Dick?")
    assert leaks(rows, items) == {"vi": {"card"}, "en": {"whale"}}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("là 5 độ", "là -5 độ"),
        ("là 5 độ và đang tăng", "là 5 độ và đang không tăng"),
        ("là x + 5 độ", "là x - 5 độ nữa"),
        ("lần lượt là: 2, 4, 8", "lần lượt là: 8, 4, 2"),
    ],
)
def test_a_sign_a_negation_or_the_order_of_figures_makes_another_question(one, other):
    frame = "Hỏi nước trong bình ở thể nào, khi nhiệt độ mà một học sinh đo được vào buổi sáng {}"
    frame += "" if ":" in one else " theo thang đo?"
    for item, record in (one, other), (other, one):
        rows = as_records(same=frame.format(item.replace("-", "–")), other=frame.format(record))
        assert leaks(rows, as_records(item=frame.format(item))) == {"same": {"item"}}


def test_options_count_though_other_items_have_them_too():
    items = as_records(longest=question(), shortest=question().replace("dài", "ngắn"))
    rows = as_records(same=question("", OPTIONS[::-1]), other=question("", ("Sông Ba", "Sông Gianh")))
    assert leaks(rows, items) == {"same": {"longest"}}


def test_an_instruction_that_items_share_is_a_frame(embedded):
    items = [{"id": f"item{n}", "text": f"{INSTRUCTION}\n{article(n, 20)}"} for n in range(2)]
    rows = as_records(bare=INSTRUCTION, other=f"{INSTRUCTION}\n{article(9, 20)}", unframed=article(1, 20))
    assert leaks(rows, items) == {"unframed": {"item1"}}
    embedded.add(items)
    assert leaks(rows, None, against=embedded, drop_on="partial") == {"unframed": {"item1"}}


def test_an_instruction_that_the_corpus_shares_is_a_frame_though_one_item_has_it():
    rows = [{"id": str(n), "text": f"{INSTRUCTION}\n{article(n, 30)}"} for n in range(12)]
    assert leaks(rows, as_records(item=rows[3]["text"])) == {"3": {"item"}}


def test_no_copy_is_dropped_for_a_record_that_leaks():
    story = article("story", 300)
    done = indexer.dedupe(as_records(leak=f"{story} {SHORT}", clean=story), test_set=ITEMS, workers=1)
    assert done.mask == [False, True]
    [group] = done.groups
    assert (group.keep, group.in_test_set, group.duplicates[0].cause) == ("card", True, "leak")


def test_each_test_file_is_counted_and_has_fields_of_its_own(tmp_path):
    exam = write_rows(tmp_path / "exam.jsonl", [{"ask": STEM, "choices": OPTIONS}, {"ask": article(1, 20)}])
    law = write_rows(tmp_path / "law.jsonl", [{"id": "card", "ask": SHORT, "choices": []}])
    rows = [{"said": text} for text in (question(), question("Câu 9: "), SHORT, PASSAGE)]
    arguments = {"test_set": [exam, law], "options": ReadOptions(text_field="said"), "workers": 1}
    done = indexer.dedupe(rows, test_field=["ask", "choices"], **arguments)
    assert [(one.items, one.records, one.leaked) for one in done.leaks] == [
        (2, 2, {f"{exam}:1": 2}),
        (1, 1, {"card": 1}),
    ]
    with pytest.raises(InputError, match="--test-field"):
        indexer.dedupe(rows, **arguments)


@pytest.mark.parametrize(
    ("items", "fault"),
    [
        ([], "holds no items"),
        (as_records(a=STEM, b={}), "cannot be read"),
        (as_records(a="?"), "has a word"),
    ],
)
def test_a_test_set_that_cannot_all_be_looked_for_is_refused(items, fault):
    with pytest.raises(InputError, match=fault):
        indexer.dedupe(records(2), test_set=items, workers=1)


def test_a_test_set_is_never_overwritten(tmp_path):
    items = write_rows(tmp_path / "test.jsonl", ITEMS)
    with pytest.raises(InputError, match="also an input"):
        indexer.dedupe(records(2), items, test_set=items)
