"""Builds data/models/vectors.npz from navec's news vectors."""

import numpy as np
from sklearn.cluster import KMeans

from ..data import Arrays
from ..text.hash_table import build_hash_table
from ..text.normalization import normalize_word
from ..text.vectors import SUBVECTOR_SIZE, SUBVECTORS, VECTOR_SIZE
from .natasha_models import Embeddings

_MAX_KMEANS_SAMPLES = 30_000
_CODEBOOK_SIZE = 256  # code 0 is the zero vector of an unknown word


def build_vectors(embeddings: Embeddings) -> Arrays:
    """Return the vector table of `embeddings`, reduced by PCA and product-quantized."""
    words, counts, vectors = embeddings
    vectors = vectors - vectors.mean(axis=0)
    # Vector length correlates with frequency, which is stored in a separate column.
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    weighted_vectors = vectors * np.log(counts)[:, None].astype(np.float32)
    components = np.linalg.eigh(weighted_vectors.T @ weighted_vectors).eigenvectors[:, ::-1][:, :VECTOR_SIZE]
    reduced_vectors = vectors @ components
    reduced_vectors /= reduced_vectors.std()
    sample_rows = np.random.default_rng(0).choice(len(words), min(_MAX_KMEANS_SAMPLES, len(words)), replace=False)
    centroids = np.zeros((SUBVECTORS, _CODEBOOK_SIZE, SUBVECTOR_SIZE), np.float32)
    columns = []
    for index, subvectors in enumerate(np.split(reduced_vectors, SUBVECTORS, axis=1)):
        kmeans = KMeans(_CODEBOOK_SIZE - 1, n_init=1, max_iter=25, random_state=0).fit(subvectors[sample_rows])
        centroids[index, 1:] = kmeans.cluster_centers_
        columns.append(kmeans.predict(np.ascontiguousarray(subvectors)) + 1)
    columns.append(np.round(np.log2(counts)) * 8)
    table = build_hash_table([normalize_word(word) for word in words], np.stack(columns, axis=1))
    return {**table, "centroids": centroids.reshape(-1, SUBVECTOR_SIZE)}
