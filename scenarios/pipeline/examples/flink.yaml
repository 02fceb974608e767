# A template for a Flink CDC job. It has NOT been run against Flink: adapt it to your cluster.
#
# It assumes a session cluster whose job manager is the container "jobmanager", on
# the Docker network "flink", with the mysql-cdc and jdbc connectors and a MySQL
# driver in its lib folder, and no other job running.
name: Flink CDC
network: flink

# The job file already names the servers as containers on that network reach them.
start: |
  set -e
  { echo "SET 'execution.checkpointing.interval' = '1s';"; cat "$ROWTALLY_JOB"; } |
    docker exec -i jobmanager sh -c 'cat > /tmp/job.sql'
  docker exec jobmanager bin/sql-client.sh -f /tmp/job.sql
ready: docker exec jobmanager bin/flink list --running | grep -q '(RUNNING)'
stop: |
  for id in $(docker exec jobmanager bin/flink list --running | grep -oE '[0-9a-f]{32}'); do
    docker exec jobmanager bin/flink cancel "$id"
  done
logs: docker logs --tail 100 jobmanager

timeout: 2m
settle: 15s
# Flink refuses a sink with no key. A job that is cancelled without a savepoint starts from nothing.
lacks: [keyless, restarts, server-faults]
