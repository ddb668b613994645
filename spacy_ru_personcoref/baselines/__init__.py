"""Reimplementations of two published systems, for comparison. The default resolvers do not use them."""
