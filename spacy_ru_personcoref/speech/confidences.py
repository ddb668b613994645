"""The confidence of an explicit speaker attribution, by the type of evidence."""

SPEAKER_LABEL = 0.99  # the turn has a label in a transcript, a chat or a play: «Анна: …»
REPORTING_CLAUSE = 0.97  # the source is the subject of a speech verb: «…, — сказала Анна»
IMPLIED_SOURCE = 0.8  # the source is inferred from adjacent narration: «— Нет. — Анна встала»
