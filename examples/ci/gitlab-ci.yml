# Add to .gitlab-ci.yml.
certify:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # A tarball from "npm pack", by path or URL, or git+https://HOST/OWNER/kube-certify.git#COMMIT
    KUBE_CERTIFY_PACKAGE: ./tools/kube-certify-0.3.0.tgz
    # The merge base must be in the clone.
    GIT_DEPTH: '0'
  script:
    - tools=$(mktemp -d)
    - npm install --prefix "$tools" --no-audit --no-fund "$KUBE_CERTIFY_PACKAGE"
    # Only a pipeline on the merged result has the first of these.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - '"$tools/node_modules/.bin/kube-certify" run --from . --since "$base" --format html,markdown,junit,gitlab'
  artifacts:
    when: always
    paths: [kube-certify-results/]
    reports:
      junit: kube-certify-results/junit.xml
      codequality: kube-certify-results/gl-code-quality-report.json
