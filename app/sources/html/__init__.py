"""Built HTML as records: each page is read alone, and then judged against the rest of its site."""
