"""Which answer is graded: one rule for training, evaluation and the CLI."""
