"""`segedu.check`: the `checker` makes guarded `calls` of a student's function, and gives `feedback`."""
