name: kube-certify
description: Certify Kubernetes manifests or a cluster, read-only, and write JSON, HTML, JUnit, SARIF and Markdown.
branding: { icon: check-circle, color: blue }

inputs:
  since:
    description: With auto, judge only what a pull request changes, and all on other events. Or a Git ref to compare with.
  from:
    description: Files, folders, charts or a snapshot, one to a line. Without any, the checkout if since is set, and else the cluster of the job's kubeconfig.
  against:
    description: What the input will replace, to learn whether it will apply. Files, a snapshot, or cluster.
  namespaces:
    description: The namespaces under test, one to a line or with commas between.
  release:
    description: Narrows the run to one Helm release.
  wait:
    description: How long to read the cluster again while the release is still starting, as in 5m.
  profile:
    description: Which checks run, and which are mandatory.
  checks:
    description: A check expression.
  config:
    description: The config file. Default kube-certify.yaml, if present.
  baseline:
    description: An earlier report.json. The step then fails only for findings that it lacks.
  exclude:
    description: Patterns for paths to leave out, one to a line.
  kube-version:
    description: The Kubernetes release to judge by. Quote it, as in "1.30".
  api-versions:
    description: Further APIs that the target cluster serves, one to a line.
  crds:
    description: Files or folders with CRDs to validate custom resources with, one to a line.
  policies:
    description: Files or folders with ValidatingAdmissionPolicies to run as checks, one to a line.
  registries:
    description: With true, ask the registries about images.
  fetch:
    description: With true, fetch the charts, artifacts, repositories and remote bases that the input names.
  fetch-charts:
    description: Another name for fetch.
  sign-key:
    description: A PEM file with the private key that signs the report.
  output-dir:
    description: The folder for the reports.
    default: kube-certify-results
  args:
    description: More arguments of "kube-certify run", one to a line, such as --all-namespaces or --values=prod.yaml.

outputs:
  verdict:
    description: certified, not-certified or incomplete. With since, it is the change's. Empty if the run could not start.
    value: ${{ steps.certify.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/cli.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build -- --no-types
        fi

    - if: ${{ inputs.fetch == 'true' || inputs.fetch-charts == 'true' }}
      uses: actions/cache@v4
      with:
        path: ~/.cache/kube-certify
        key: kube-certify-${{ github.sha }}
        restore-keys: kube-certify-

    # Inputs reach the script as variables, never as its text, so none can become code.
    - id: certify
      shell: bash
      env:
        CERTIFY_SINCE: ${{ inputs.since }}
        CERTIFY_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        CERTIFY_FROM: ${{ inputs.from }}
        CERTIFY_AGAINST: ${{ inputs.against }}
        CERTIFY_NAMESPACES: ${{ inputs.namespaces }}
        CERTIFY_RELEASE: ${{ inputs.release }}
        CERTIFY_WAIT: ${{ inputs.wait }}
        CERTIFY_PROFILE: ${{ inputs.profile }}
        CERTIFY_CHECKS: ${{ inputs.checks }}
        CERTIFY_CONFIG: ${{ inputs.config }}
        CERTIFY_BASELINE: ${{ inputs.baseline }}
        CERTIFY_EXCLUDE: ${{ inputs.exclude }}
        CERTIFY_KUBE_VERSION: ${{ inputs.kube-version }}
        CERTIFY_API_VERSIONS: ${{ inputs.api-versions }}
        CERTIFY_CRDS: ${{ inputs.crds }}
        CERTIFY_POLICIES: ${{ inputs.policies }}
        CERTIFY_REGISTRIES: ${{ inputs.registries }}
        CERTIFY_FETCH: ${{ inputs.fetch }}
        CERTIFY_FETCH_CHARTS: ${{ inputs.fetch-charts }}
        CERTIFY_SIGN_KEY: ${{ inputs.sign-key }}
        CERTIFY_OUTPUT_DIR: ${{ inputs.output-dir }}
        CERTIFY_ARGS: ${{ inputs.args }}
      run: |
        since=$CERTIFY_SINCE
        if [ -n "$since" ]; then CERTIFY_FROM=${CERTIFY_FROM:-.}; fi
        if [ "$since" = auto ]; then
          since=$CERTIFY_QUEUE_BASE
          fetch=(--quiet --no-tags origin)
          if [ -n "${GITHUB_BASE_REF:-}" ]; then
            since=origin/$GITHUB_BASE_REF
            fetch+=("+refs/heads/$GITHUB_BASE_REF:refs/remotes/$since")
          fi
          # actions/checkout takes one commit unless told otherwise. If this fails, the run says what to do.
          if [ -n "$since" ] && [ "$(git rev-parse --is-shallow-repository)" = true ]; then
            git fetch --unshallow "${fetch[@]}" || true
          fi
        fi

        args=(run '--format=html,junit,sarif,markdown')
        add() {
          while read -r line; do
            line=${line%$'\r'}
            if [ -n "$line" ]; then args+=("$1$line"); fi
          done <<<"$2"
        }
        add --from= "$CERTIFY_FROM"
        add --since= "$since"
        add --against= "$CERTIFY_AGAINST"
        add --namespace= "$CERTIFY_NAMESPACES"
        add --release= "$CERTIFY_RELEASE"
        add --wait= "$CERTIFY_WAIT"
        add --profile= "$CERTIFY_PROFILE"
        add --checks= "$CERTIFY_CHECKS"
        add --config= "$CERTIFY_CONFIG"
        add --baseline= "$CERTIFY_BASELINE"
        add --exclude= "$CERTIFY_EXCLUDE"
        add --kube-version= "$CERTIFY_KUBE_VERSION"
        add --api-versions= "$CERTIFY_API_VERSIONS"
        add --crds= "$CERTIFY_CRDS"
        add --policy= "$CERTIFY_POLICIES"
        add --registries= "$CERTIFY_REGISTRIES"
        add --fetch= "${CERTIFY_FETCH:-$CERTIFY_FETCH_CHARTS}"
        add --sign-key= "$CERTIFY_SIGN_KEY"
        add '' "$CERTIFY_ARGS"

        # The summary quotes manifests, whose text the runner must not take for workflow commands.
        token=$(node -p 'require("node:crypto").randomUUID()')
        echo "::stop-commands::$token"
        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.js" "${args[@]}" "--output-dir=$CERTIFY_OUTPUT_DIR" 2>&1 || status=$?
        echo "::$token::"

        # After any other exit, what lies in the folder is an earlier run's.
        case $status in 0 | 1 | 3)
          cat -- "$CERTIFY_OUTPUT_DIR/report.md" >>"$GITHUB_STEP_SUMMARY"
          verdicts=([0]=certified [1]=not-certified [3]=incomplete)
          verdict=$(grep -m 1 '^  "verdict"' -- "$CERTIFY_OUTPUT_DIR/report.json" | cut -d '"' -f 4)
          if [ -n "$since" ]; then verdict=${verdicts[$status]}; fi
          echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
          ;;
        esac
        exit "$status"
