"""Figures and the HTML page, drawn from findings."""
