about: A cascade works in a table that also refers to one outside the selection.
source: |
  CREATE TABLE o (id INT PRIMARY KEY);
  INSERT INTO o VALUES (1),(2);
  CREATE TABLE p (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES o(id));
  CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES p(id) ON UPDATE CASCADE);
  INSERT INTO p VALUES (1,1);
  INSERT INTO c VALUES (1);
job: "--exclude o"
steps:
  - start
  - stop
  - source: "UPDATE p SET id=5"
  - start
  - expect-synced
