#!/usr/bin/env bash
# Gives the program bad input under a cap on memory. The timeout only keeps a hang from stopping the suite.
# shellcheck source=testing.sh
source "$(dirname "$0")/testing.sh"

have timeout || exit 77
export MALLOC_ARENA_MAX=2 # glibc would reserve 64 MB of address space for each thread

capped() {
  (ulimit -v $((${gigabytes:-1} * 1024 * 1024)) && exec timeout 120 "$ddbcap" "$@" 2>errors) && status=0 || status=$?
}

# refused WHAT CAUSE ARGUMENT...
refused() {
  capped "${@:3}" >output
  expect "$1: the status" "$status" 2
  expect_in "$1: the cause" "$(cat errors)" "$2"
  expect "$1: no figures" "$(head -c 200 output)" ""
  (($(wc -c <errors) < 50000)) || fail "$1: the message repeats the input"
}

# refused_workload WHAT CAUSE, of the workload on standard input
refused_workload() {
  cat >bad.yaml
  refused "$1" "$2" estimate bad.yaml
}

# repeated COUNT TEXT
repeated() { python3 -c 'import sys; sys.stdout.write(int(sys.argv[1]) * sys.argv[2])' "$@"; }

cat >good.yaml <<'END'
tables:
  orders:
    key: {partition: id}
    items:
      order: {size: 1KB, count: 1M}
patterns:
  place: {op: PutItem, item: order, rate: 100/s}
END
capped estimate good.yaml >output
expect "a sound workload runs under the cap" "$status" 0

refused_workload "an alias bomb" "aliases expand past the limit" < <(
  echo "a0: &a0 [x, x, x, x, x, x, x, x, x, x]"
  for level in {1..12}; do echo "a$level: &a$level [$(repeated 9 "*a$((level - 1)), ")*a$((level - 1))]"; done
)
refused_workload "a bomb of one long text" "aliases expand past the limit" < <(
  echo "a: &a $(repeated 1000000 x)" && echo "b: [$(repeated 5000 '*a, ')x]"
)
refused_workload "an alias cycle" "alias" <<<'tables: &tables {orders: *tables}'
refused_workload "a merge cycle" "alias" <<<'tables: &tables {<<: *tables}'
refused_workload "a cycle of extends" "extends itself" <<<'extends: bad.yaml'
for link in {1..20}; do echo "extends: link$((link + 1)).yaml" >"link$link.yaml"; done
refused "a long chain of extends" "limit of 16" estimate link1.yaml

refused_workload "deep JSON" "limit of 100 levels" < <(repeated 1000000 '{"a":')
refused_workload "deep flow YAML" "limit of 100 levels" < <(echo -n "a: " && repeated 30000000 '[')
refused_workload "deep block YAML" "limit of 100 levels" < <(repeated 100000 '- ')
refused_workload "a long YAML file" "32 MB" < <(cat good.yaml && repeated 3400000 $'# padding\n')
# These two are only known to pass their limits once that much has been read.
gigabytes=3 refused "an endless file" "/dev/zero" estimate /dev/zero
gigabytes=3 refused_workload "too many values" "5,000,000 values" < <(echo "{\"tables\": [$(repeated 5000000 0,)0]}")
truncate -s 2G sparse.yaml
refused "a file past 1 GB" "limit of 1 GB" estimate sparse.yaml

refused_workload "an unclosed quote" "quote" < <(cat good.yaml && printf 'name: "shop\nregion: eu-west-1\n')
refused_workload "an unclosed single quote" "quote" < <(cat good.yaml && printf "name: 'shop\nregion: eu-west-1\n")
refused_workload "a second document" "document" < <(cat good.yaml && echo --- && cat good.yaml)
refused_workload "a repeated key" "tables" < <(cat good.yaml good.yaml)
refused_workload "a lone comma" "comma" <<<','
refused_workload "an empty file" "bad.yaml" </dev/null
refused_workload "invalid UTF-8" "UTF-8" < <(cat good.yaml && printf 'name: caf\xe9\n')
refused_workload "a zero byte" "UTF-8" < <(cat good.yaml && printf '\0name: hidden\n')
refused_workload "gzip that is cut short" "cut short" < <(gzip <good.yaml | head -c 40)
mkdir empty looped
ln -s . looped/again
refused "an empty folder" "holds no file" estimate empty
refused "a folder inside itself" "past the limit" estimate looped

for number in nan .nan NaN inf .inf -.inf -1 1e400 1e30 0x10; do
  refused_workload "a rate of $number" "bad.yaml:7:" < <(sed "s|100/s|$number/s|" good.yaml)
  refused_workload "a size of $number" "bad.yaml:5:" < <(sed "s|1KB|${number}KB|" good.yaml)
  refused_workload "a count of $number" "bad.yaml:5:" < <(sed "s|1M|$number|" good.yaml)
  refused "--scale $number" "$number" estimate good.yaml "--scale=$number"
  refused "--max-monthly $number" "$number" check good.yaml "--max-monthly=$number"
  refused "--months $number" "months" forecast good.yaml "--months=$number"
done
refused "a forecast past ten years" 120 forecast good.yaml --months 121

refused_workload "too many tables" "limit of 20,000 tables" < <(
  echo tables: && printf '  table%d: {items: {a: {size: 1KB}}}\n' {0..20000}
)
refused_workload "too many patterns" "limit of 200,000 patterns" < <(
  cat good.yaml && printf '  p%d: {}\n' {1..200000}
)

# refused_series WHAT CAUSE, of the rows on standard input
refused_series() {
  { echo "time,writes_per_second" && cat; } >load.csv
  refused "$1" "$2" estimate good.yaml --set tables.orders.measured.write=load.csv
}
refused_series "a series over a century" "732d" <<<$'1990-01-01 00:00,1\n1990-01-01 00:01,1\n2090-01-01 00:00,1'
refused_series "too many points" "5,000,000 points" < <(repeated 5000001 $'1800000000,1\n')
refused_series "too many columns" "16,384" < <(repeated 100000 1,)
for number in inf -1 1e400 1e30; do
  refused_series "a measured $number" "load.csv:3:" <<<$'2027-01-04 00:00,1\n2027-01-04 00:01,'"$number"
done

# Gzip members may follow one another, so a megabyte packed once makes a bomb of any size.
bomb() {
  python3 -c 'import gzip, sys
sys.stdout.buffer.write(gzip.compress(sys.argv[1].encode()) + 8192 * gzip.compress(sys.argv[2].encode() * 2**20))' "$@" >bomb.gz
}
bomb '{"a": "' x
refused "a gzip bomb in one item" "16 MB" size bomb.gz
bomb '{"a": 1}' $'\n'
refused "a gzip bomb between items" "250 times" size bomb.gz
expect_in "a remedy that does not read it whole" "$(cat errors)" "name the unpacked file"
refused "a gzip bomb as a sample" "250 times" estimate good.yaml --set 'tables.orders.items.order={sample_file: bomb.gz}'
repeated 1000 $'{"a": 1}\n' | gzip | head -c -9 >cut.gz
refused "gzip data cut short" "gzip" size cut.gz
repeated 1000000 '{"a":' >deep.json
refused "a deep item" "levels" size deep.json

if [ -c /dev/full ]; then
  capped estimate good.yaml >/dev/full
  expect "a full disk on standard output" "$status" 3
  expect_in "its cause" "$(cat errors)" "No space left"
  capped estimate good.yaml --output /dev/full
  expect "a full disk on --output" "$status" 3
  expect_in "its cause" "$(cat errors)" "No space left"
fi

# The pipe is closed before the program starts, so that it cannot win a race with its reader.
ending=$(python3 -c 'import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
print(subprocess.run(sys.argv[1:], stdout=writer, timeout=120).returncode)' "$ddbcap" estimate good.yaml 2>errors)
expect "a closed pipe is silent" "$(cat errors)" ""
[[ $ending == -13 || $ending == 3 ]] || fail "a closed pipe: expected SIGPIPE or status 3, got $ending"

cp good.yaml kept.yaml
ln -s good.yaml soft.yaml
ln good.yaml hard.yaml
echo "extends: good.yaml" >variant.yaml
for name in good.yaml "$PWD/good.yaml" soft.yaml hard.yaml; do
  refused "--output $name" "input" estimate good.yaml --output "$name"
done
refused "--output over a file that is extended" "input" estimate variant.yaml --output good.yaml
refused "--output over the baseline" "input" check kept.yaml --baseline good.yaml --output good.yaml
# shellcheck disable=SC2094 # the very mistake that is tested
refused "--output over standard input" "input" estimate - --output good.yaml <good.yaml
expect "the input is whole" "$(cat good.yaml)" "$(cat kept.yaml)"
echo '{"id": 1}' >item.json
refused "--output over the items" "input" size item.json --output item.json
refused "a refused run" "no file" estimate missing.yaml --output kept.yaml
expect "a refused run leaves its --output alone" "$(cat kept.yaml)" "$(cat good.yaml)"
finish
