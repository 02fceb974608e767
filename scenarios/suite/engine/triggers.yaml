about: What the triggers of the source wrote arrives once.
also-stopped: true
source: |
  CREATE TABLE sale (id INT PRIMARY KEY, cents INT);
  CREATE TABLE audit (sale INT);
  CREATE TRIGGER fee BEFORE INSERT ON sale FOR EACH ROW SET NEW.cents = NEW.cents + 1;
  INSERT INTO sale VALUES (1, 10);
steps:
  - start
  - expect-synced
  - source: |
      CREATE TRIGGER noted AFTER UPDATE ON sale FOR EACH ROW INSERT INTO audit VALUES (NEW.id);
      INSERT INTO sale VALUES (2, 20);
      UPDATE sale SET cents = 0;
  - expect-synced
