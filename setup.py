"""Everything else is in setup.cfg, which can't both find packages and add one from another directory."""

from setuptools import find_packages, setup

CONFIGS = "spacy_ru_personcoref.configs"
setup(packages=[*find_packages(include=["spacy_ru_personcoref*"]), CONFIGS], package_dir={CONFIGS: "configs"})
