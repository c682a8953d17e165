"""What goes with the lessons: feedback on exercises, and material for teachers."""

from segedu.course.checking.checker import check

__all__ = ["check"]
