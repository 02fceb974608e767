about: A rerun with initial resumes, so a keyless table is not copied twice.
same-database: true
source: |
  CREATE TABLE user (id INT, username VARCHAR(40), password VARCHAR(40));
  CREATE TABLE user_new LIKE user;
  INSERT INTO user VALUES (1, 'mei', 'plum'), (2, 'lan', 'orchid');
job: --tables user --rename user=user_new
steps:
  - start
  - restart
  - restart
  - expect:
      user_new: [[1, mei, plum], [2, lan, orchid]]
  - verify: equal
