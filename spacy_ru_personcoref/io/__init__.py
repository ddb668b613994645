"""Read users' files as text records, and open them for editing. `formats.py` lists the supported formats."""
