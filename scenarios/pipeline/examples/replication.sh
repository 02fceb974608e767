#!/bin/sh
# Steers the target as a replica of the source; see replication.yaml.
set -eu

target() {
  MYSQL_PWD=$ROWTALLY_TARGET_PASSWORD mysql --no-defaults --protocol=tcp \
    -h "$ROWTALLY_TARGET_HOST" -P "$ROWTALLY_TARGET_PORT" -u "$ROWTALLY_TARGET_USER" "$@"
}

case $(target -Ne 'SELECT VERSION()') in
5.*) replica=SLAVE change='CHANGE MASTER' s=MASTER ;;
*) replica=REPLICA change='CHANGE REPLICATION SOURCE' s=SOURCE ;;
esac

case $1 in
start)
  # The first start replays the scenario's database from its creation, so no dump is needed.
  if mkdir "$ROWTALLY_WORKDIR/configured" 2>/dev/null; then
    target <<SQL
STOP $replica;
RESET $replica ALL;
DROP DATABASE $ROWTALLY_TARGET_DATABASE;
$change TO
  ${s}_HOST = '$ROWTALLY_SOURCE_PEER_HOST', ${s}_PORT = $ROWTALLY_SOURCE_PEER_PORT,
  ${s}_USER = '$ROWTALLY_SOURCE_USER', ${s}_PASSWORD = '$ROWTALLY_SOURCE_PASSWORD',
  ${s}_LOG_FILE = '$ROWTALLY_SOURCE_BINLOG_FILE', ${s}_LOG_POS = $ROWTALLY_SOURCE_BINLOG_POSITION
  $([ $s = MASTER ] || echo ', GET_SOURCE_PUBLIC_KEY = 1');
SQL
  fi
  target -e "START $replica"
  ;;
stop) target -e "STOP $replica" ;;
logs) target -Ee "SHOW $replica STATUS" | grep -E 'Running|Error' ;;
esac
