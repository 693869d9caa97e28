"""The files for crawlers: sitemaps, robots.txt, llms.txt and the feeds."""
