"""How each family of models writes its turns, its reasoning and its tool calls. All text, and no tokens."""
