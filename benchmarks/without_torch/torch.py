"""Shadows PyTorch, which spaCy imports whenever it is installed, so that benchmarks measure a plain install."""

raise ModuleNotFoundError("PyTorch is disabled for this benchmark.", name="torch")
