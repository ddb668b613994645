"""Model training and export. This package depends on scikit-learn and PyTorch, so it is imported lazily."""
