# Copy to .github/workflows/certify.yml, and name the repository and commit that you take kube-certify from.
name: Certify
on: pull_request

permissions:
  contents: read
  # Uploading SARIF needs both. In a public repository, the second is enough.
  actions: read
  security-events: write
  # For the comment.
  pull-requests: write

jobs:
  certify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - id: certify
        uses: OWNER/kube-certify@COMMIT
        with:
          since: auto
          profile: default

      # The reports matter most when the step above has failed.
      - if: ${{ !cancelled() && steps.certify.outputs.verdict != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: kube-certify
          path: kube-certify-results/
      - if: ${{ !cancelled() && steps.certify.outputs.verdict != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: kube-certify-results/report.sarif
          category: kube-certify
      # A pull request from a fork may not comment. Its job summary has the same text.
      - if: ${{ !cancelled() && steps.certify.outputs.verdict != '' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file kube-certify-results/report.md
