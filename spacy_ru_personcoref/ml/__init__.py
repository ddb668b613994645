"""Small statistical models that several stages share."""
