- id: kube-certify
  name: kube-certify
  description: Certifies what the commit changes in the manifests, charts, overlays and GitOps applications.
  language: node
  entry: kube-certify run
  args: [--from, ., --since, HEAD]
  # A change to a base or a values file bears on files that are not in the commit.
  pass_filenames: false
  # A generator may read any file, and pre-commit names no deleted one.
  always_run: true
