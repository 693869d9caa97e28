"""A package, so that Chromium and its event loop end with these tests."""
