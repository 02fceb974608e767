about: The sync outlives a crash of either server, a new binlog file and a purge of old ones.
source: CREATE TABLE item (id INT PRIMARY KEY, label VARCHAR(20));
steps:
  - start
  - workload: {seed: 1, changes: 50, background: true}
  - crash-server: target
  - rotate
  - crash-server: source
  - wait
  - purge
  - workload: {seed: 2, changes: 20}
  - expect-synced
