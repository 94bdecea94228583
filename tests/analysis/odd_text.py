"""Text as it comes from the wild, for property tests that draw the same examples on every run."""

from hypothesis import HealthCheck, settings, strategies as st

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)

_PIECES = [
    *("học", "sinh", "Hà", "Nội", "hoà", "thuỷ", "ĐẠI", "HỌC", "ông", "Lê", "Văn", "nghie\u0302\u0323p"),
    *("маяк", "Берег", "the", "tools", "of", "图书", "น้ำ", "😀", "𝐀", "ﬁ", "²", "ñ", "Ð", "ß", "İ"),
    *("6,5%", "3/5", "-7", "12A", "TP.HCM", "a@b.example", "https://a.example/b", "&amp;", "&#7885;"),
    *(
        " ",
        " ",
        " ",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "\t",
        "\u00a0",
        "\u2029",
        "\u200b",
        "\u00ad",
        "\x00",
        "\u0301",
    ),
    *'.,:;!()[]"“”-—%…',
]
odd_texts = st.lists(st.sampled_from(_PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join)
