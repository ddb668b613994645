"""Name parsing, the stage after detection: turn runs of name tokens into names with parts, gender and case.

`parser` calls the steps in order: `component_spans` groups tokens into runs, `segmentation` splits a run into names,
`hypotheses` lists the parses of a name, `disambiguation` selects one, and `descriptors` extracts the title.
"""
