"""The WebSocket. docs/programming/protocol.md describes what is said on it."""
