"""polycode's course, or a lesson of slides."""

from polycode.app.learn.page import draw_learn
from polycode.app.shell.page import resume

resume("Learn")
draw_learn()
