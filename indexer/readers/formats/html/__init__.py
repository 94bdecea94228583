"""A web page's article: its headline and body, without menus, footers and comments."""

from indexer.readers.formats.html.article import article_as_first_read, article_of, read_html

__all__ = ["article_as_first_read", "article_of", "read_html"]
