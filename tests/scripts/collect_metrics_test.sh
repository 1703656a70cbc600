#!/usr/bin/env bash
# Runs scripts/collect-metrics against a stand-in for the AWS CLI.
set -euo pipefail

scripts=$(cd "$(dirname "$0")/../../scripts" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir bin

cat >bin/aws <<'END'
#!/usr/bin/env bash
echo "$*" >>"$CALLS"
while [[ $1 == --* ]]; do shift 2; done
case "$*" in
  "dynamodb list-tables "*) printf 'broken\torders\r\nusers\r\n' ;;
  "dynamodb describe-table --table-name=orders --query "*) printf 'by-day\tby-status\n' ;;
  "dynamodb describe-table "*--query*) ;;
  "dynamodb describe-table "*) echo "{\"Table\": {\"TableName\": \"${3#*=}\"}}" ;;
  "dynamodb describe-time-to-live "*) echo '{"TimeToLiveDescription": {}}' ;;
  "dynamodb describe-continuous-backups "*) echo '{"ContinuousBackupsDescription": {}}' ;;
  "application-autoscaling describe-scalable-targets "*) echo '{"ScalableTargets": []}' ;;
  "application-autoscaling describe-scaling-policies "*) echo '{"ScalingPolicies": []}' ;;
  "application-autoscaling describe-scheduled-actions "*) echo '{"ScheduledActions": []}' ;;
  "cloudwatch get-metric-data "*)
    printf '{"MetricDataResults": '
    if grep -q broken "${4#file://}"; then exit 254; fi
    sed 's/"MetricStat"/"Timestamps":["2027-03-15T00:00:00+00:00"],"Values":[600],&/' "${4#file://}"
    echo '}'
    ;;
  *) exit 252 ;;
esac
END
chmod +x bin/aws
export PATH="$work/bin:$PATH" CALLS="$work/calls"

expect() {
  [[ $2 == "$3" ]] && return
  echo "FAILED: $1: expected '$3', got '$2'" >&2
  exit 1
}

status_of() {
  : >calls
  "$scripts/collect-metrics" "$@" 2>errors && echo 0 || echo $?
}

count() { grep -c -e "$1" "$2" || true; }
files_in() { (cd "$1" && find . -mindepth 1 | LC_ALL=C sort | tr '\n' ' '); }
days_fetched() { echo $((($(sed -n 's/.*--start-time \([0-9]*\) --end-time \([0-9]*\).*/\2 - \1/p' calls)) / 86400)); }

expect "one table" "$(status_of orders --output "one table" --region eu-west-1)" 0
expect "its files" "$(files_in "one table")" "./orders.metrics.json ./orders.table.json "
expect "every call has the region" "$(count '^--region eu-west-1 ' calls)" "$(count . calls)"
expect "3 descriptions, and 3 of scaling for each of 3 targets" "$(count . "one table/orders.table.json")" 12
expect "scaling of an index" "$(count 'table/orders/index/by-status' calls)" 3
expect "6 metrics for each of 3 targets" "$(count '"Id"' "one table/orders.metrics.json")" 18
expect "an index's label" "$(count \
  '"ConsumedWriteCapacityUnits TableName=orders GlobalSecondaryIndexName=by-day Stat=Sum Period=60"' \
  "one table/orders.metrics.json")" 1
expect "the default span" "$(days_fetched)" 14

for span in 14:60 15:300 62:300 63:3600; do
  expect "$span" "$(status_of users --days "${span%:*}" --output spans)" 0
  expect "the period of $span" "$(count "\"Period\":${span#*:},\"Stat\":\"Sum\"" spans/users.metrics.json)" 4
  expect "the days of $span" "$(days_fetched)" "${span%:*}"
done

mkdir account
echo earlier >account/broken.metrics.json
expect "an account with a table that fails" "$(status_of --all --output account)" 1
expect "the failure is named" "$(count 'nothing was saved for: broken$' errors)" 1
expect "an earlier file is kept" "$(cat account/broken.metrics.json)" earlier
expect "no half files" "$(files_in account)" \
  "./broken.metrics.json ./orders.metrics.json ./orders.table.json ./users.metrics.json ./users.table.json "

# `dynamodb describe-table` is the action dynamodb:DescribeTable.
expect "the policy allows exactly the calls made" \
  "$(grep -o '"[a-z-]*:[A-Z][A-Za-z]*"' "$scripts/collect-metrics-policy.json" | tr -d '"-' | tr '[:upper:]' '[:lower:]' | sort)" \
  "$(awk '{ print $1 ":" $2 }' calls | tr -d - | sort -u)"

for arguments in "" "--all orders" "orders --days 0" "orders --days 455" "orders --days" "../orders" "--what"; do
  # shellcheck disable=SC2086 # several words
  expect "usage: $arguments" "$(status_of $arguments)" 2
  expect "no call for: $arguments" "$(count . calls)" 0
done
echo "collect-metrics: all passed"
