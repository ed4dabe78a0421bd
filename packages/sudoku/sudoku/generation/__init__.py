"""From a difficulty to a puzzle: dug afresh or drawn from the bank, in the split asked for."""
