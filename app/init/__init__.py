"""`twinmap init`: a starter site, or a settings file for the content that is there."""
