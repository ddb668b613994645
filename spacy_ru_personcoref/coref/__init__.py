"""Links nouns and pronouns to the people whom the names have shown."""
