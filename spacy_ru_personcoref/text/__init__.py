"""Preprocessing: tokenization, normalization, morphological lookup, and segmentation into sentences and turns."""
