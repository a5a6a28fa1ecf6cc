- id: grantplan
  name: grantplan
  description: Checks the deployments that the staged files reach.
  language: node
  entry: grantplan check --with-deleted
  # It takes the names that follow, so options of your own go before it.
  args: [--affected-by]
  files: (?i)\.(bicep|bicepparam|jsonc?|arm|ya?ml|tpl)$
  # pre-commit hands over no deleted file, and would skip a commit that only deletes.
  always_run: true
  require_serial: true
