"""When each page last changed: from git, or from watching its text."""
