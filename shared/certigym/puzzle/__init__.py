"""What a puzzle is: its spec, instances, verdicts, seeding and episodes."""
