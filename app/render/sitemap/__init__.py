"""The files for crawlers: sitemaps, robots.txt and llms.txt."""
