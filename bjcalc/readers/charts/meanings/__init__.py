"""What labelled cells mean: the hands of a label, the play of a code, and the rows left out."""
