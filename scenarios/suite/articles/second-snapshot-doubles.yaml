about: A second snapshot on top of the first doubles a keyless table, and the checker says just that.
same-database: true
source: |
  CREATE TABLE user (id INT, username VARCHAR(40), password VARCHAR(40));
  CREATE TABLE user_new LIKE user;
  INSERT INTO user VALUES (1, 'mei', 'plum'), (2, 'lan', 'orchid');
job: --tables user --rename user=user_new
steps:
  - once
  - once: --snapshot-mode always --existing keep
  - expect:
      user_new: [[1, mei, plum], [1, mei, plum], [2, lan, orchid], [2, lan, orchid]]
  - verify: {duplicated: 2}
