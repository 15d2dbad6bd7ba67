"""Frames: what each viewer is sent, and how fast. docs/programming/protocol.md has the format."""
