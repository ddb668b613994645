"""The review plan: a table of the proposed replacements, which the user edits before they are applied."""
