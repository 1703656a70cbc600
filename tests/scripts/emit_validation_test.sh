#!/usr/bin/env bash
# Holds what `ddbcap emit` writes to OpenTofu and cfn-lint. Usage: emit_validation_test.sh DDBCAP
set -euo pipefail

ddbcap=$1
here=$(cd "$(dirname "$0")" && pwd)
if ! command -v tofu >/dev/null || ! command -v cfn-lint >/dev/null; then
  echo "skipped: tofu and cfn-lint must be on PATH"
  exit 77
fi
plugins="$(dirname "$(command -v tofu)")/../plugins"
if [ ! -d "$plugins" ]; then
  echo "skipped: the AWS provider must be in $plugins"
  exit 77
fi

# The provider is filed under the registry that it came from, which need not be OpenTofu's default.
providers=("$plugins"/*/hashicorp/aws)
provider=${providers[0]#"$plugins"/}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each result is a module of one configuration, since the provider is slow to start.
count=0
for workload in "$here"/../../examples/*.yaml "$here"/emit/*.yaml; do
  for option in "" on-demand provisioned; do
    count=$((count + 1))
    name="case${count}_$(basename "$workload" .yaml)_${option:-recommended}"
    mkdir "$work/$name"
    "$ddbcap" emit terraform "$workload" ${option:+--option "$option"} |
      sed "s|\"hashicorp/aws\"|\"$provider\"|" >"$work/$name/main.tf"
    "$ddbcap" emit cloudformation "$workload" ${option:+--option "$option"} >"$work/$name.json"
    {
      echo "module \"$name\" {"
      echo "  source = \"./$name\""
      # A key's type and a stream's view take one of a few words; any other variable takes a name, a date or an ARN.
      sed -n 's/^variable "\(.*\)" {$/\1/p' "$work/$name/main.tf" | while read -r variable; do
        case $variable in
          date_of_*) value=2099-01-15 ;;
          cron_days_*) value="15 1,7" ;;
          *_kms_key_arn*) value=arn:aws:kms:us-east-1:123456789012:key/name ;;
          *_stream_view*) value=NEW_IMAGE ;;
          *_type | *_type_[0-9]*) value=S ;;
          alarm_topic_* | *_kinesis_arn*) value=arn:aws:sns:us-east-1:123456789012:name ;;
          *) value=$variable ;;
        esac
        echo "  $variable = \"$value\""
      done
      echo "}"
    } >>"$work/main.tf"
    tofu fmt -check -diff "$work/$name"
  done
done

tofu -chdir="$work" init -no-color -input=false -plugin-dir="$plugins" >/dev/null
tofu -chdir="$work" validate -no-color
cfn-lint "$work"/*.json
echo "$count results are valid in both formats"
