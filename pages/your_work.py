"""All that a visitor has saved."""

from polycode.app.shell.work_page import draw_your_work

draw_your_work()
