"""Passages that are translated from or into Vietnamese, found by a pretrained sentence encoder."""
