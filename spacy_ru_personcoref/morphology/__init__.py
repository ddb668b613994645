"""Russian morphology: declension and derivation of names, surname forms, person nouns and pronouns."""
