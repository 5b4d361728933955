"""Drag the code words, and step through the paper's alternation."""

from polycode.app.playground.page import draw_playground

draw_playground()
