"""The neural resolver at run time. Its network is defined in training/ranker."""
