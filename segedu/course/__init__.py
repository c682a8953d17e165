"""What goes with the lessons: feedback on exercises, and material for teachers."""

from segedu.course.checking.checker import check
from segedu.course.checking.scoring import score
from segedu.course.exercises.own import exercise, include

__all__ = ["check", "exercise", "include", "score"]
