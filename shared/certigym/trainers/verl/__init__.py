"""For verl. `score` needs no verl; the other modules are named in its config and import it."""
