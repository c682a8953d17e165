"""Setting and grading homework. Needs the extra "notebooks".

An `assignment` is a notebook. For each of the `submissions`, `marking` picks out the `definitions` that
an exercise needs, and has a `kernel` run them. That process, `serving`, only returns answers: they are
compared outside it. `reports` writes the results.
"""
