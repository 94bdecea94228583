"""A web page's article: its headline and body, without menus, footers and comments."""
