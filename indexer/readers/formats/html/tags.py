"""What tags mean for the text, in HTML and in the simpler tree that trafilatura makes."""

LEVELS = {f"h{level}": level for level in range(1, 7)}
CELLS = {"td", "th", "cell"}
QUOTES = {"blockquote", "quote"}
FURNITURE = {"nav", "footer", "aside"}
BLOCKS = {
    *(*LEVELS, *QUOTES, *FURNITURE),
    *("address", "article", "br", "caption", "dd", "div", "dt", "figcaption", "figure"),
    *("header", "hr", "li", "main", "ol", "p", "pre", "section", "table", "tr", "ul"),
    *("head", "item", "lb", "list", "row"),
}
NOT_TEXT = {"script", "style", "noscript", "template", "svg", "title", "select", "button", "iframe"}
PLAIN_BLOCKS = {"center", "details", "summary", "fieldset", "legend"}
"""Read as `div`: trafilatura would glue their lines, or pass over them."""
