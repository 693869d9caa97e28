"""Turns the Markdown of one page into safe HTML. `pipeline.render_body` runs the steps."""
