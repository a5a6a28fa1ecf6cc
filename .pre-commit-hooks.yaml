- id: grantplan
  name: grantplan
  description: Checks the deployments that the staged files reach.
  language: node
  entry: grantplan check --with-deleted
  # It takes the names that follow, so options of your own go before it.
  args: [--affected-by]
  # There is no `files` filter, since a template can load a file of any name.
  # pre-commit hands over no deleted file, and would skip a commit that only deletes.
  always_run: true
  require_serial: true
