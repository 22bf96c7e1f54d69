"""Styled text set into rows, and the widget that shows them. Nothing here knows of a seat."""
