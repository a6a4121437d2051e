"""Charts, index plays and tables of EVs, in the layouts that people use."""
