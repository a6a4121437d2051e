"""Whether a log's cards look fairly dealt."""
