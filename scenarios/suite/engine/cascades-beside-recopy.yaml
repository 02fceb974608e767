about: A cascade works while another parent of its table is copied again.
source: |
  CREATE TABLE o (id INT PRIMARY KEY);
  INSERT INTO o VALUES (1),(2);
  CREATE TABLE p (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES o(id));
  CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES p(id) ON UPDATE CASCADE);
  INSERT INTO p VALUES (1,1);
  INSERT INTO c VALUES (1);
steps:
  - once
  - source: UPDATE p SET id=5; UPDATE p SET o=2; DELETE FROM o WHERE id=1
  - once: --recopy o
  - verify: equal
