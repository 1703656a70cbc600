#!/bin/sh
# Compares a template, and those nested in it, with the base. Its argument is the base, such as origin/main.
exec ddbcap check template.yaml --base-ref "$(git merge-base HEAD "$1")" --max-increase 10%
