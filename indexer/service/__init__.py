"""The HTTP service: a door over the API, for programs and for a browser. It needs the `serve` extra."""
