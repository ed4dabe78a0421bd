"""What can be learnt about tasks and players: validation, runs, statistics and reports."""
