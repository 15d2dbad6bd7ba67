"""Links that hold their pattern, and so need no stored board. See docs/using/sharing.md."""
