"""The stages of grouping. A task reads finished files and writes its own, so it can run twice, anywhere."""
