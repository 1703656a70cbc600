#!/usr/bin/env bash
# Tries the completions in the real shells, and the manual page in man.
# shellcheck source=testing.sh
source "$(dirname "$0")/testing.sh"

# Only bin goes on PATH. The files in shells have the shells' own names.
mkdir bin shells typing
for shell in bash zsh fish; do "$ddbcap" completion $shell >shells/$shell; done
cp shells/zsh shells/_ddbcap
ln -s "$ddbcap" bin/ddbcap
PATH=$work/bin:$PATH
cd typing
touch shop.yaml

# Types a line and a tab into an interactive shell, and prints the line as the shell then has it.
cat >"$work/shells/type_tab.py" <<'END'
import os, pty, re, sys

setup, line, *shell = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell[0], shell, {**os.environ, "TERM": "dumb", "HISTFILE": ""})

def wait_for(pattern: bytes) -> re.Match:
    seen = b""
    while not (found := re.search(pattern, seen)):
        seen += os.read(terminal, 4096)
    return found

os.write(terminal, f"{setup}; PS1=rea''dy\n".encode())
wait_for(rb"ready")
os.write(terminal, f"{line}\t\x01echo li''ne \n".encode())
print(wait_for(rb"line ([^\r\n]*)\r*\n")[1].decode())
os.close(terminal)
os.waitpid(child, 0)
END
type_tab() { timeout 60 python3 "$work/shells/type_tab.py" "$@"; }

in_bash() { type_tab "source $work/shells/bash" "$1" bash --norc --noprofile -i; }
in_zsh() { type_tab "fpath+=($work/shells); bindkey -e; autoload compinit; compinit -u -D" "$1" zsh -f -i; }
in_fish() {
  local offers
  offers=$(HOME=$work fish --no-config -c "source $work/shells/fish; complete -C '$1'" | cut -f1)
  if [[ $offers ]]; then echo "${1% *} $offers"; else echo "$1"; fi
}

for shell in bash zsh fish; do
  have $shell || continue
  while IFS='>' read -r typed completed; do
    expect "$shell: $typed" "$("in_$shell" "ddbcap $typed" </dev/null)" "ddbcap $completed"
  done <<'END'
estim>estimate
estimate sho>estimate shop.yaml
estimate shop.yaml --regi>estimate shop.yaml --region
estimate --format js>estimate --format json
estimate --format=js>estimate --format=json
estimate --output sho>estimate --output shop.yaml
estimate --scale sho>estimate --scale sho
check --format ju>check --format junit
prices imp>prices import
prices import sho>prices import shop.yaml
emit terr>emit terraform
emit cha>emit changes
emit wo>emit workload
emit terraform sho>emit terraform shop.yaml
manu>manu
END
done

if have man; then
  "$ddbcap" manual >ddbcap.1
  page=$(MANWIDTH=80 LC_ALL=C.UTF-8 man --warnings=w --local-file ddbcap.1 2>warnings)
  expect "man's warnings" "$(cat warnings)" ""
  for part in "ddbcap estimate" "ddbcap prices import" "--base-ref" "Example:" "EXIT STATUS"; do
    expect_in "the manual" "$page" "$part"
  done
fi
finish
