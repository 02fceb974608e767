about: Generated tables of every shape follow a workload from several writers.
generate: 1
job: --upsert-key collapsed=k --chunk-size 10
steps:
  - workload: {seed: 1, rows: 30, changes: 0}
  - start
  - workload: {seed: 2, changes: 200, writers: 3}
  - expect-synced
