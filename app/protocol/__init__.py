"""What crosses the wire: messages, replies and error codes."""
