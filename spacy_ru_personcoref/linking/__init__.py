"""The interface of a resolver, which users import to write their own."""
