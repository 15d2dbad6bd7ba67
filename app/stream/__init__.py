"""Frames: what each viewer is sent, and how fast. docs/protocol.md has the format."""
