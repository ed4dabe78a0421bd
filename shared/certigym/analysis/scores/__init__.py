"""What a set of rollouts says about its player."""
