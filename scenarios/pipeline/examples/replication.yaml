# MySQL's own replication as the pipeline under test. It needs a mysql client of the target's version on PATH.
#
#   rowtally test --pipeline scenarios/pipeline/examples/replication.yaml
name: MySQL replication
# It makes the target server a replica of the source, whatever that server replicated before.
throwaway: true
start: sh replication.sh start
stop: sh replication.sh stop
logs: sh replication.sh logs
ddl: true
# A replica copies tables as they are, and connects to the source by itself.
lacks: [upsert, routing, link-faults, server-faults]
