"""Speaker attribution: the speaker and addressee of each quote, and the referents of «я» and «ты»."""
