# Other settings for a table that Terraform holds. `ddbcap emit workload` writes a file like this one.
# List what to change with: ddbcap emit changes FILE --option configured
extends: from-terraform.yaml
set:
  tables.tickets.capacity.read.max: 1500
  tables.tickets.capacity.write: 100
