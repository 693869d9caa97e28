CREATE TABLE kinds (slug TEXT PRIMARY KEY, name TEXT NOT NULL, summary TEXT NOT NULL, position INTEGER NOT NULL);
CREATE TABLE teas (
  slug TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  kind TEXT NOT NULL REFERENCES kinds,
  summary TEXT NOT NULL,
  cents INTEGER NOT NULL,  -- for 100 g
  degrees INTEGER NOT NULL,
  minutes INTEGER NOT NULL,
  updated TEXT NOT NULL,
  on_sale BOOLEAN NOT NULL DEFAULT TRUE
);

INSERT INTO kinds VALUES
  ('green', 'Green teas', 'Heated soon after picking, so the leaf stays fresh and sweet.', 1),
  ('oolong', 'Oolong teas', 'Partly oxidised, from light and floral to dark and roasted.', 2),
  ('black', 'Black teas', 'Fully oxidised, with a deep colour and a strong taste.', 3);

INSERT INTO teas (slug, name, kind, summary, cents, degrees, minutes, updated) VALUES
  ('sencha', 'Sencha', 'green', 'A steamed Japanese tea with a grassy taste.', 950, 75, 1, '2025-03-11 08:15'),
  ('genmaicha', 'Genmaicha', 'green', 'Japanese green tea mixed with roasted rice.', 700, 85, 2, '2025-01-20 14:00'),
  ('longjing', 'Longjing', 'green', 'Flat, pan-fired leaves that taste of chestnut.', 1600, 80, 2, '2025-02-02 10:00'),
  ('tieguanyin', 'Tieguanyin', 'oolong', 'A rolled, floral oolong from Fujian.', 1250, 90, 3, '2025-03-08 16:45'),
  ('da-hong-pao', 'Da Hong Pao', 'oolong', 'A roasted tea from the Wuyi cliffs.', 1900, 95, 2, '2024-11-02 11:30'),
  ('dong-ding', 'Dong Ding', 'oolong', 'A nutty, lightly baked oolong from Taiwan.', 1400, 95, 3, '2024-12-09 09:00'),
  ('assam', 'Assam', 'black', 'Strong and malty, and good with milk.', 650, 100, 4, '2025-03-04 09:30'),
  ('darjeeling', 'Darjeeling', 'black', 'A light spring picking with a scent of grapes.', 1350, 90, 3, '2025-01-06 12:00'),
  ('keemun', 'Keemun', 'black', 'A mellow tea from Anhui with a hint of cocoa.', 900, 95, 4, '2024-10-14 15:20');
