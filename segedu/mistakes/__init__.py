"""What it takes to judge someone else's code, be it a student's exercise or a port.

A `mistake` of the `catalog` is planted in a `sandbox`, a private copy of the reference, to see whether
their code behaves like it. `limits` stops a function that does not end, `watching` finds the loop in a small
one, and `processes` stops a program. `shrinking` makes a failing input small enough to work by hand.
"""
