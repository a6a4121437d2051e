"""Charts, index plays and tables of EVs, in the layouts that people use.

`shapes` sends a source to one of the `layouts`, each of which gives `labelled` cells. With the help
of `meanings`, the `read_` modules turn those into a chart or into EVs. `labels` is the vocabulary.
"""
