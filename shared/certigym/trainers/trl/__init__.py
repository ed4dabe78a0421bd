"""For TRL: a reward function, an environment for turns, and a dataset for adaptive rows."""
