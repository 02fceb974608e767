about: Without a copy, a cascade that was added after the start position stops the run, since earlier deletes would be taken to cascade.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (p INT);
  INSERT INTO p VALUES (1),(2);
  INSERT INTO c VALUES (1),(2);
  DELETE FROM p WHERE id=1;
  INSERT INTO p VALUES (1);
  ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE;
job: --snapshot-mode never
steps:
  - expect-error: [earlier definition, --snapshot-mode initial]
  - once: --snapshot-mode initial
  - expect-synced
