"""Presenting the lab's answers: tables, plots, CSV files and the HTML page."""
