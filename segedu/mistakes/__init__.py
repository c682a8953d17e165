"""What it takes to judge someone else's code, be it a student's exercise or a port.

A `mistake` of the `catalog` is planted in a `sandbox`, a private copy of the reference, to see whether
their code behaves like it. `limits` stops a function that does not end, and `processes` a program.
`shrinking` makes the input on which it fails small enough to work by hand.
"""
