"""Making shoots: a plan is planted, and for `impossible` one day off is then added."""
