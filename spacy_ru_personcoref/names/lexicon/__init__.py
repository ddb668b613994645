"""The name lexicon: table lookup, diminutives, a spelling model for unseen names, and name probabilities."""
