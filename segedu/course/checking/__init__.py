"""`segedu.check`: the `checker` makes guarded `calls` of a student's function, and gives `feedback`.

`failures` puts an exception into words, and `signs` finds common slips in the code itself.
"""
