"""The course, or a lesson, as static files. All that needs the solver is solved beforehand."""
