"""The guarded downloader: bytes from a URL, within limits of time, size and reach."""
