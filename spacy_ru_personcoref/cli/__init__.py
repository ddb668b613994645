"""The personcoref command."""
