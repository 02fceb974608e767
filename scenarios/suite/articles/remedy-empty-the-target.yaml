about: Emptying the target before a new snapshot mends a doubled table.
same-database: true
source: |
  CREATE TABLE user (id INT, username VARCHAR(40), password VARCHAR(40));
  CREATE TABLE user_new LIKE user;
  INSERT INTO user VALUES (1, 'mei', 'plum'), (2, 'lan', 'orchid');
job: --tables user --rename user=user_new
steps:
  - once
  - once: --snapshot-mode always --existing keep
  - verify: different
  - target: TRUNCATE TABLE user_new
  - start
  - expect:
      user_new: [[1, mei, plum], [2, lan, orchid]]
  - verify: equal
