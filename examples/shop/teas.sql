CREATE TABLE teas (slug TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, summary TEXT NOT NULL, updated TEXT NOT NULL);
INSERT INTO teas VALUES
  ('assam', 'Assam', 'black', 'A strong, malty black tea from north-east India.', '2025-03-04 09:30:00'),
  ('genmaicha', 'Genmaicha', 'green', 'Japanese green tea mixed with roasted rice.', '2025-01-20 14:00:00'),
  ('sencha', 'Sencha', 'green', 'A steamed Japanese green tea with a grassy taste.', '2025-02-11 08:15:00'),
  ('tieguanyin', 'Tieguanyin', 'oolong', 'A rolled, floral oolong from Fujian.', '2024-11-02 16:45:00');
