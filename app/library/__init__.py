"""Built-in patterns, and folders of other people's."""
