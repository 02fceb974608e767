about: A pause, and a cut or stalled connection to either side, lose nothing.
source: CREATE TABLE item (id INT PRIMARY KEY, label VARCHAR(20));
steps:
  - start
  - workload: {seed: 1, changes: 50, background: true}
  - cut: source
  - stall: target
  - sleep: 100ms
  - cut: target
  - resume
  - pause
  - sleep: 100ms
  - resume
  - stall: source
  - sleep: 100ms
  - expect-synced
