about: A schema_only job takes over from the initial one, with no gap and no overlap.
same-database: true
source: |
  CREATE TABLE user (id INT, username VARCHAR(40), password VARCHAR(40));
  CREATE TABLE user_new LIKE user;
  INSERT INTO user VALUES (1, 'mei', 'plum'), (2, 'lan', 'orchid');
job: --tables user --rename user=user_new
steps:
  - start
  - start: --snapshot-mode schema_only
  - source: INSERT INTO user VALUES (3, 'zhu', 'bamboo')
  - kill
  - source: INSERT INTO user VALUES (4, 'ju', 'aster')
  - expect:
      user_new: [[1, mei, plum], [2, lan, orchid], [3, zhu, bamboo], [4, ju, aster]]
  - verify: equal
