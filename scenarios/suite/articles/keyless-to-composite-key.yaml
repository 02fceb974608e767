about: >
  A Flink job copies a keyless table to a sink in the same database. The sink's key
  is the whole row, so rows that share an id do not overwrite each other.
same-database: true
source: |
  CREATE TABLE user (id INT, username VARCHAR(40), password VARCHAR(40));
  CREATE TABLE user_new LIKE user;
  INSERT INTO user VALUES (1, 'mei', 'plum'), (2, 'lan', 'orchid');
flink: |
  CREATE TABLE changes (id INT, username STRING, password STRING) WITH (
    'connector' = 'mysql-cdc',
    'hostname' = 'source.invalid', 'username' = 'reader', 'password' = '',
    'database-name' = '${ROWTALLY_SOURCE_DATABASE}', 'table-name' = 'user',
    'debezium.snapshot.mode' = 'initial',
    'scan.incremental.snapshot.enabled' = 'false',
    'scan.incremental.snapshot.chunk.key-column' = 'id'
  );
  CREATE TABLE copies (
    id INT, username STRING, password STRING,
    PRIMARY KEY (id, username, password) NOT ENFORCED
  ) WITH (
    'connector' = 'jdbc', 'driver' = 'com.mysql.cj.jdbc.Driver',
    'url' = 'jdbc:mysql://target.invalid/${ROWTALLY_TARGET_DATABASE}?rewriteBatchedStatements=true',
    'username' = 'writer', 'password' = '', 'table-name' = 'user_new'
  );
  insert into copies select id, username, password from changes
steps:
  - start
  - source: |
      INSERT INTO user VALUES (1, 'zhu', 'bamboo');
      UPDATE user SET password = 'iris' WHERE id = 2;
  - expect:
      user_new: [[1, mei, plum], [1, zhu, bamboo], [2, lan, iris]]
  - source: DELETE FROM user WHERE username = 'mei'
  - restart
  - expect:
      user_new: [[1, zhu, bamboo], [2, lan, iris]]
  - verify: equal
