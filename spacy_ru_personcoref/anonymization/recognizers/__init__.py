"""Find phones, addresses, document numbers and other personal data that is not a name."""
