"""Store results on a Doc in a form that survives every way in which spaCy copies, joins and saves one."""
