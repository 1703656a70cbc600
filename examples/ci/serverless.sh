#!/bin/sh
# Compares the service at its production stage with the base. Its argument is the base, such as origin/main.
exec ddbcap check serverless.yml --base-ref "$(git merge-base HEAD "$1")" --max-increase 10% \
  --set 'sources={file: serverless.yml, parameters: {stage: prod}}'
