"""The website, where the exercises can be done with nothing installed.

At build time, `conf` sets up Sphinx, `cells` finds what gets an editor, and `bundling` fetches and packs
the scripts in `web/` with Python for the browser. In the browser, `session` runs a cell, and `canvas`
turns its figures into pixels.
"""
