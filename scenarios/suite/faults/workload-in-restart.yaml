about: A workload whose changes all fall into a restart of the source tries again afterwards.
source: CREATE TABLE t (id INT PRIMARY KEY, n INT)
steps:
  - start
  - workload: {seed: 1, changes: 1, background: true}
  - restart-server: source
  - expect-synced
