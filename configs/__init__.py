"""The training configs, which the wheel installs as `spacy_ru_personcoref.configs`."""
