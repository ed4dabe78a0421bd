"""From a difficulty to chores: a pair, a household or a kitchen."""
