about: Identical rows of a keyless table keep their count, and a change touches one copy.
source: |
  CREATE TABLE visit (page VARCHAR(20), ms INT);
  INSERT INTO visit VALUES ('home', 5), ('home', 5), ('home', 5), (NULL, NULL), (NULL, NULL);
steps:
  - start
  - source: DELETE FROM visit WHERE page = 'home' LIMIT 1
  - expect:
      visit: [[home, 5], [home, 5], [null, null], [null, null]]
  - source: UPDATE visit SET ms = 9 WHERE page IS NULL LIMIT 1
  - expect:
      visit: [[home, 5], [home, 5], [null, 9], [null, null]]
